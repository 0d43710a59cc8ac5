package catalog

import (
	"context"
	"database/sql"
	"time"

	"hyraxtube/internal/media"
)

const (
	cueColumns = `id, event, item, guest, in_point, out_point, position, auto, made, began, played, outcome, cut`
	selectCues = `SELECT ` + cueColumns + ` FROM cues WHERE `
)

func scanCue(rows *sql.Rows) (c media.Cue, err error) {
	var in, out, made int64
	var began, played sql.NullInt64
	err = rows.Scan(&c.ID, &c.Event, &c.Item, &c.Guest, &in, &out, &c.Position, &c.Auto, &made, &began, &played, &c.Outcome, &c.Cut)
	c.In, c.Out = time.Duration(in)*time.Millisecond, time.Duration(out)*time.Millisecond
	c.Made, c.Began = fromMillis(made), fromNullMillis(began)
	if played.Valid {
		c.Played = new(time.Duration(played.Int64) * time.Millisecond)
	}
	return c, err
}

// SaveCue records a new or changed cue.
func (tx *Tx) SaveCue(ctx context.Context, c media.Cue) error {
	var played any
	if c.Played != nil {
		played = c.Played.Milliseconds()
	}
	if _, err := tx.exec(ctx, `REPLACE INTO cues (`+cueColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.ID, c.Event, c.Item, c.Guest, c.In.Milliseconds(), c.Out.Milliseconds(), c.Position, c.Auto,
		c.Made.UnixMilli(), toNullMillis(c.Began), played, c.Outcome, c.Cut); err != nil {
		return err
	}
	_, err := tx.log(ctx, c.Event, "")
	return err
}

// Cue returns one of an event's cues.
func (r reads) Cue(ctx context.Context, event media.EventID, id media.CueID) (media.Cue, error) {
	return one(ctx, r, "cue", scanCue, selectCues+`id = ? AND event = ?`, id, event)
}

// OpenCues returns an event's cues that wait or play, the broadcasters' before the wall's own.
func (r reads) OpenCues(ctx context.Context, event media.EventID) ([]media.Cue, error) {
	return all(ctx, r, scanCue, selectCues+`event = ? AND outcome = '' ORDER BY auto, position`, event)
}

// AiredCues returns the last cues that went on an event's wall, the latest
// first. A negative limit is none.
func (r reads) AiredCues(ctx context.Context, event media.EventID, limit int) ([]media.Cue, error) {
	return all(ctx, r, scanCue, selectCues+`event = ? AND began IS NOT NULL ORDER BY began DESC LIMIT ?`, event, limit)
}

// CuesOf returns all the cues that there have been of an item.
func (r reads) CuesOf(ctx context.Context, item media.ItemID) ([]media.Cue, error) {
	return all(ctx, r, scanCue, selectCues+`item = ?`, item)
}

// Blackout reports whether an event's wall is blacked out.
func (r reads) Blackout(ctx context.Context, event media.EventID) (bool, error) {
	return one(ctx, r, "wall", scanValue[bool], `SELECT EXISTS (SELECT 1 FROM walls WHERE event = ? AND blackout)`, event)
}

// SetBlackout blacks out an event's wall, or ends that.
func (tx *Tx) SetBlackout(ctx context.Context, event media.EventID, on bool) error {
	if _, err := tx.exec(ctx, `REPLACE INTO walls (event, blackout) VALUES (?, ?)`, event, on); err != nil {
		return err
	}
	_, err := tx.log(ctx, event, "")
	return err
}

// EventsBroadcasting returns the events that have an open cue, or a mark made since a time.
func (r reads) EventsBroadcasting(ctx context.Context, since time.Time) ([]media.EventID, error) {
	return all(ctx, r, scanValue[media.EventID],
		`SELECT event FROM cues WHERE outcome = '' UNION SELECT event FROM marks WHERE made >= ?`, since.UnixMilli())
}
