package catalog

import (
	"context"
	"database/sql"
	"encoding/json"

	"hyraxtube/internal/media"
)

const (
	cutColumns = `id, event, moment, title, made, revision, state, note, size, scenes`
	selectCuts = `SELECT ` + cutColumns + ` FROM cuts WHERE `
)

func scanCut(rows *sql.Rows) (c media.Cut, err error) {
	var made int64
	var scenes []byte
	if err := rows.Scan(&c.ID, &c.Event, &c.Moment, &c.Title, &made, &c.Revision, &c.State, &c.Note, &c.Size, &scenes); err != nil {
		return c, err
	}
	c.Made = fromMillis(made)
	return c, json.Unmarshal(scenes, &c.Scenes)
}

// SaveCut records a new or changed cut.
func (tx *Tx) SaveCut(ctx context.Context, c media.Cut) error {
	scenes, err := json.Marshal(c.Scenes)
	if err != nil {
		return err
	}
	if _, err := tx.exec(ctx, `REPLACE INTO cuts (`+cutColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.ID, c.Event, c.Moment, c.Title, c.Made.UnixMilli(), c.Revision, c.State, c.Note, c.Size, string(scenes)); err != nil {
		return err
	}
	_, err = tx.log(ctx, c.Event, "")
	return err
}

// RemoveCut removes one of an event's cuts, if it is there.
func (tx *Tx) RemoveCut(ctx context.Context, event media.EventID, id media.CutID) error {
	if _, err := tx.exec(ctx, `DELETE FROM cuts WHERE id = ? AND event = ?`, id, event); err != nil {
		return err
	}
	_, err := tx.log(ctx, event, "")
	return err
}

// Cut returns one of an event's cuts.
func (r reads) Cut(ctx context.Context, event media.EventID, id media.CutID) (media.Cut, error) {
	return one(ctx, r, "cut", scanCut, selectCuts+`id = ? AND event = ?`, id, event)
}

// Cuts returns an event's cuts, the latest first.
func (r reads) Cuts(ctx context.Context, event media.EventID) ([]media.Cut, error) {
	return all(ctx, r, scanCut, selectCuts+`event = ? ORDER BY made DESC`, event)
}

// StandingCuts returns the cuts of every event that are not withdrawn.
func (r reads) StandingCuts(ctx context.Context) ([]media.Cut, error) {
	return all(ctx, r, scanCut, selectCuts+`state != ?`, media.CutWithdrawn)
}
