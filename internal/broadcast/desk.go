package broadcast

import (
	"context"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// UsualLast is how far back the best items are looked for, unless a broadcaster says.
const UsualLast = 15 * time.Minute

// The most of each thing that the desk lists.
const (
	maxBest   = 24
	maxMarks  = 5
	maxAngles = 12
)

// Desk is what a broadcaster works from.
type Desk struct {
	Lineup
	// WallOpen means that a wall is following the event.
	WallOpen bool
	Marks    []Marked // the latest first
	Best     []Offer
}

// Marked is a mark with its angles, the steadiest first.
type Marked struct {
	media.Mark
	Angles []Offer
}

// Desk returns the desk, with the best of what was shot within a time before now.
func (s Show) Desk(ctx context.Context, last time.Duration) (d Desk, err error) {
	if last < time.Second {
		return d, media.Errorf(media.ErrInvalid, "last: must be a number of seconds, from 1")
	}
	if d.Best, err = s.best(ctx, last); err != nil {
		return d, err
	}
	d.Best, d.WallOpen = d.Best[:min(len(d.Best), maxBest)], s.wallOpen()
	if d.Marks, err = s.marks(ctx, time.Time{}); err != nil {
		return d, err
	}
	d.Lineup, err = s.look(ctx)
	return d, err
}

// marks returns the last marks of those made since a time.
func (s Show) marks(ctx context.Context, since time.Time) ([]Marked, error) {
	marks, err := s.shows.catalog.Marks(ctx, s.Event.ID, since, maxMarks)
	marked := make([]Marked, len(marks))
	for i, m := range marks {
		angles, err := s.angles(ctx, m.At)
		if err != nil {
			return nil, err
		}
		marked[i] = Marked{m, angles[:min(len(angles), maxAngles)]}
	}
	return marked, err
}

// Instant returns the instant that a broadcaster means, which the zero time says is now.
func Instant(at time.Time) (time.Time, error) {
	now := time.Now()
	if at.IsZero() {
		at = now
	} else if at.After(now.Add(time.Minute)) {
		return at, media.Errorf(media.ErrInvalid, "at: must not be in the future")
	}
	return at.Truncate(time.Millisecond).UTC(), nil
}

// Mark marks an instant, or now, and so has the seconds around it fetched from its best angles.
func (s Show) Mark(ctx context.Context, at time.Time) (m media.Mark, err error) {
	m = media.Mark{ID: media.NewID[media.MarkID](), Event: s.Event.ID, Made: time.Now()}
	if m.At, err = Instant(at); err != nil {
		return m, err
	}
	return m, s.shows.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.AddMark(ctx, m) })
}

// Unmark removes a mark. What was cued from it stays.
func (s Show) Unmark(ctx context.Context, id media.MarkID) error {
	return s.shows.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveMark(ctx, s.Event.ID, id) })
}
