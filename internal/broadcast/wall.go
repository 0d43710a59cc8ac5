package broadcast

import (
	"context"
	"fmt"
	"hash/fnv"
	"strconv"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

const (
	// heartbeat is the longest that a wall waits for an answer, so that it can
	// tell a quiet hub from a lost one.
	heartbeat = 2 * time.Second
	// wallMemory is how long a wall counts as open after it last asked.
	wallMemory = 3 * heartbeat
	// A wall's lineup is read at each change to the catalog, though no more often
	// than soonest; and by latest in any case, since a finished excerpt is no such change.
	soonest, latest = 20 * time.Millisecond, 200 * time.Millisecond
)

// Wall is what a wall needs to know.
type Wall struct {
	Name     string // the event's
	Blackout bool
	// Next is ready on the hub, for the wall to download while OnAir plays.
	OnAir, Next *Slot
}

// Tag differs between walls that differ.
func (w Wall) Tag() string {
	sum := fnv.New64a()
	fmt.Fprintln(sum, w.Name, w.Blackout)
	for _, slot := range []*Slot{w.OnAir, w.Next} {
		if slot != nil {
			fmt.Fprint(sum, slot.Cue.ID, slot.Item.GuestName)
		}
		fmt.Fprintln(sum)
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// Wall returns the wall as soon as its tag is not the known one, or else after a heartbeat.
func (s Show) Wall(ctx context.Context, known string) (Wall, error) {
	s.shows.mu.Lock()
	s.shows.walls[s.Event.ID] = time.Now()
	s.shows.mu.Unlock()
	for deadline := time.Now().Add(heartbeat); ; {
		_, changed := s.shows.catalog.Head()
		l, err := s.look(ctx)
		w := Wall{l.Event.Name, l.Blackout, l.OnAir, l.next(time.Now())}
		if err != nil || w.Tag() != known || time.Now().After(deadline) {
			return w, err
		}
		if err := pause(ctx, changed, soonest, latest); err != nil {
			return w, err
		}
	}
}

// pause waits for a change, but for no less than one time and no more than another.
func pause(ctx context.Context, changed <-chan struct{}, least, most time.Duration) error {
	rested := time.After(least)
	select {
	case <-changed:
	case <-time.After(most):
	case <-ctx.Done():
	}
	select {
	case <-rested:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (s Show) wallOpen() bool {
	s.shows.mu.Lock()
	defer s.shows.mu.Unlock()
	return time.Since(s.shows.walls[s.Event.ID]) < wallMemory
}

// Begin puts a cue on air, at the word of a wall that holds all of it. It must be the next.
func (s Show) Begin(ctx context.Context, id media.CueID) error {
	return s.change(ctx, func(tx *catalog.Tx, l Lineup) error {
		if l.OnAir != nil && l.OnAir.Cue.ID == id {
			return nil // another wall was first
		}
		next := l.next(time.Now())
		if l.Blackout || l.OnAir != nil || next == nil || next.Cue.ID != id {
			return media.Errorf(media.ErrConflict, "it is not this cue's turn")
		}
		next.Cue.Began = time.Now()
		return tx.SaveCue(ctx, next.Cue)
	})
}

// Report takes a wall's word for how much of a cue it played. The outcome is
// Finished or Failed, or empty if the wall only stopped: another may play on.
func (s Show) Report(ctx context.Context, id media.CueID, played time.Duration, outcome media.Outcome) error {
	if played < 0 {
		return media.Errorf(media.ErrInvalid, "played: must be a number of seconds")
	} else if outcome != "" && outcome != media.Finished && outcome != media.Failed {
		return media.Errorf(media.ErrInvalid, "outcome: must be %s or %s", media.Finished, media.Failed)
	}
	return s.change(ctx, func(tx *catalog.Tx, _ Lineup) error {
		cue, err := tx.Cue(ctx, s.Event.ID, id)
		if err != nil {
			return err
		} else if cue.Began.IsZero() {
			return media.Errorf(media.ErrConflict, "this cue has not been on air")
		}
		return tx.SaveCue(ctx, reported(cue, played, outcome))
	})
}

// reported returns a cue with a wall's report in it. Reports may be repeated,
// late, or from several walls. What the hub ended, it knows the reason for.
func reported(cue media.Cue, played time.Duration, outcome media.Outcome) media.Cue {
	if played = min(played, cue.Length()); cue.Played == nil || played > *cue.Played {
		cue.Played = &played
	}
	if outcome != "" && (cue.Outcome == "" || cue.Outcome == media.Interrupted) {
		cue.Outcome = outcome
	}
	return cue
}
