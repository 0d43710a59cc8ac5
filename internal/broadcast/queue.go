package broadcast

import (
	"context"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// MaxQueue is the most cues that may wait.
const MaxQueue = 50

// Cue approves a stretch of an item for the wall, and puts it last in the
// queue. The zero Stretch stands for the item's steadiest.
func (s Show) Cue(ctx context.Context, id media.ItemID, asked media.Stretch) (Slot, error) {
	return s.enqueue(ctx, func(tx *catalog.Tx) (Offer, error) {
		it, stretch, err := s.stretchOf(ctx, tx, id, asked)
		if err != nil {
			return Offer{}, err
		}
		return s.shows.offer(it, stretch), nil
	})
}

func (s Show) enqueue(ctx context.Context, find func(*catalog.Tx) (Offer, error)) (slot Slot, err error) {
	err = s.change(ctx, func(tx *catalog.Tx, l Lineup) (err error) {
		if slot.Offer, err = find(tx); err != nil {
			return err
		} else if len(l.Queue) >= MaxQueue {
			return media.Errorf(media.ErrConflict, "the queue is full at %d cues", MaxQueue)
		}
		slot.Cue = l.cue(slot.Offer)
		return tx.SaveCue(ctx, slot.Cue)
	})
	return slot, err
}

// cue returns a new cue for the end of the queue.
func (l Lineup) cue(o Offer) media.Cue {
	cue := media.Cue{ID: media.NewID[media.CueID](), Event: l.Event.ID, Cut: o.Cut, Stretch: o.Stretch, Made: time.Now()}
	if o.Cut == "" {
		cue.Item, cue.Guest = o.Item.ID, o.Item.Owner
	}
	for _, slot := range l.Queue {
		cue.Position = max(cue.Position, slot.Cue.Position+1)
	}
	return cue
}

// Move puts a waiting cue at a place in the queue, where 0 is the first. One
// that the wall chose becomes the broadcaster's own.
func (s Show) Move(ctx context.Context, id media.CueID, to int) error {
	return s.change(ctx, func(tx *catalog.Tx, l Lineup) error {
		from := slices.IndexFunc(l.Queue, func(slot Slot) bool { return slot.Cue.ID == id })
		if from < 0 {
			return media.Errorf(media.ErrNotFound, "this cue is not in the queue")
		}
		moved := l.Queue[from]
		moved.Cue.Auto = false
		rest := slices.Delete(l.Queue, from, from+1)
		for i, slot := range slices.Insert(rest, min(max(to, 0), len(rest)), moved) {
			slot.Cue.Position = i
			if err := tx.SaveCue(ctx, slot.Cue); err != nil {
				return err
			}
		}
		return nil
	})
}

// Stop takes a cue out of the queue, or off the wall. One that has ended stays as it is.
func (s Show) Stop(ctx context.Context, id media.CueID) error {
	return s.change(ctx, func(tx *catalog.Tx, _ Lineup) error {
		cue, err := tx.Cue(ctx, s.Event.ID, id)
		if err != nil || cue.Outcome != "" {
			return err
		}
		cue.Outcome = media.Stopped
		return tx.SaveCue(ctx, cue)
	})
}

// SetBlackout blacks out the wall, or ends that. What was playing is over, and the queue waits.
func (s Show) SetBlackout(ctx context.Context, on bool) error {
	return s.shows.catalog.Write(ctx, func(tx *catalog.Tx) error {
		if err := tx.SetBlackout(ctx, s.Event.ID, on); err != nil {
			return err
		}
		_, err := s.settle(ctx, tx)
		return err
	})
}
