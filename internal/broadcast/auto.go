package broadcast

import (
	"context"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

const (
	// autoLast is how far back a wall looks for items of its own choosing.
	autoLast = time.Hour
	// autoRest is how long an item stays off the wall before it is chosen again.
	autoRest = 5 * time.Minute
	// autoFloor is the steadiness below which an idle wall is the better sight.
	autoFloor = 20
)

// idle reports whether the wall may, and needs to, choose something to follow what is on air.
func (l Lineup) idle(now time.Time) bool {
	return l.Event.FillsWall(now) && !l.Blackout &&
		!slices.ContainsFunc(l.Queue, func(slot Slot) bool { return slot.Arrival.attainable() })
}

// choose returns the best of some ranked offers among those that have been cued
// least often. It passes over one that a broadcaster has stopped, or that failed.
func choose(ranked []Offer, past map[media.ItemID][]media.Cue, now time.Time) (chosen Offer, ok bool) {
	barred := func(c media.Cue) bool {
		return c.Outcome == "" || c.Outcome == media.Stopped || c.Outcome == media.BlackedOut || c.Outcome == media.Failed ||
			now.Sub(c.Made) < autoRest || now.Sub(c.Began) < autoRest
	}
	for _, o := range ranked {
		cues := past[o.Item.ID]
		fit := (o.Steadiness >= autoFloor || o.Steadiness == Unrated) && o.Arrival.attainable()
		if fit && !slices.ContainsFunc(cues, barred) && (!ok || len(cues) < len(past[chosen.Item.ID])) {
			chosen, ok = o, true
		}
	}
	return chosen, ok
}

// fill cues an item of the wall's own choosing, if there is one.
func (s Show) fill(ctx context.Context) error {
	ranked, err := s.best(ctx, autoLast)
	if err != nil {
		return err
	}
	past := map[media.ItemID][]media.Cue{}
	for _, o := range ranked {
		if past[o.Item.ID], err = s.shows.catalog.CuesOf(ctx, o.Item.ID); err != nil {
			return err
		}
	}
	chosen, ok := choose(ranked, past, time.Now())
	if !ok {
		return nil
	}
	return s.change(ctx, func(tx *catalog.Tx, l Lineup) error {
		if _, ok, err := s.item(ctx, tx, chosen.Item.ID); !ok || !l.idle(time.Now()) {
			return err
		}
		cue := l.cue(chosen)
		cue.Auto = true
		return tx.SaveCue(ctx, cue)
	})
}
