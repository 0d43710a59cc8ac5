package broadcast

import (
	"context"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

const (
	// patience is how long a cue that is on its way holds up the ready ones behind it.
	patience = 15 * time.Second
	// overrun is how long past its length a cue stays on air with no word from a wall.
	overrun = 10 * time.Second
)

// Slot is a cue that waits or plays, and what it shows.
type Slot struct {
	Cue media.Cue
	Offer
}

// Lineup is what is on a wall, and what is to come.
type Lineup struct {
	Event    media.Event
	Blackout bool
	OnAir    *Slot
	Queue    []Slot
}

// next returns the cue that plays next, or nil if there is none yet.
func (l Lineup) next(now time.Time) *Slot {
	for i, slot := range l.Queue {
		if slot.Arrival.State == Ready {
			return &l.Queue[i]
		} else if slot.Arrival.expected() && now.Sub(slot.Cue.Made) < patience {
			break
		}
	}
	return nil
}

// verdict returns how a cue has come to end, or "" if it stands.
func (l Lineup) verdict(slot Slot, showable bool, now time.Time) media.Outcome {
	cue := slot.Cue
	switch onAir := !cue.Began.IsZero(); {
	case !showable, cue.Auto && !l.Event.FillsWall(now):
		return media.Withdrawn
	case onAir && l.Blackout:
		return media.BlackedOut
	case onAir && now.Sub(cue.Began) > cue.Length()+overrun:
		return media.Interrupted
	case onAir || !cue.Auto:
		return "" // a broadcaster sees what holds up their cue, and decides
	case slot.Arrival.State == Unusable:
		return media.Failed
	case slot.Arrival.State == Away, now.Sub(cue.Made) > autoLast:
		return media.Withdrawn
	}
	return ""
}

// read returns the lineup, and apart from it the cues that turn out to have ended.
func (s Show) read(ctx context.Context, r records) (l Lineup, ended []media.Cue, err error) {
	if l.Event, err = r.Event(ctx, s.Event.ID); err != nil {
		return l, nil, err
	}
	if l.Blackout, err = r.Blackout(ctx, s.Event.ID); err != nil {
		return l, nil, err
	}
	cues, err := r.OpenCues(ctx, s.Event.ID)
	for _, cue := range cues {
		offer, ok, err := s.offerOf(ctx, r, cue)
		if err != nil {
			return l, nil, err
		}
		slot := Slot{cue, offer}
		switch cue.Outcome = l.verdict(slot, ok, time.Now()); {
		case cue.Outcome != "":
			ended = append(ended, cue)
		case cue.Began.IsZero():
			l.Queue = append(l.Queue, slot)
		default:
			l.OnAir = &slot
		}
	}
	return l, ended, err
}

// settle is read within a write. It records the ends, so that a cue does not
// come back, unapproved, when its item does.
func (s Show) settle(ctx context.Context, tx *catalog.Tx) (Lineup, error) {
	l, ended, err := s.read(ctx, tx)
	for i := 0; err == nil && i < len(ended); i++ {
		err = tx.SaveCue(ctx, ended[i])
	}
	return l, err
}

// change runs a write that begins from the lineup as it then is.
func (s Show) change(ctx context.Context, write func(*catalog.Tx, Lineup) error) error {
	return s.shows.catalog.Write(ctx, func(tx *catalog.Tx) error {
		l, err := s.settle(ctx, tx)
		if err != nil {
			return err
		}
		return write(tx, l)
	})
}

// look returns the lineup, and writes only if a cue has ended.
func (s Show) look(ctx context.Context) (Lineup, error) {
	l, ended, err := s.read(ctx, s.shows.catalog)
	if err == nil && len(ended) > 0 {
		err = s.change(ctx, func(_ *catalog.Tx, settled Lineup) error {
			l = settled
			return nil
		})
	}
	return l, err
}
