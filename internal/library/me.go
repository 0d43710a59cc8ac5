package library

import (
	"context"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// Profile is what a guest says of themselves. A nil field is left as it is.
type Profile struct {
	Name    *string
	OffWall *bool
	// Section is the id on the QR card that they scanned. One that the event
	// lacks is passed over: a card outlives its section, and must still admit.
	Section *string
}

func (p Profile) apply(g *media.Guest, e media.Event) (err error) {
	if p.Name != nil {
		if g.Name, err = cleanName(*p.Name, MaxGuestName); err != nil {
			return err
		}
	}
	if p.OffWall != nil {
		g.OffWall = *p.OffWall
	}
	if p.Section != nil && slices.ContainsFunc(e.Sections, func(s media.Section) bool { return s.ID == *p.Section }) {
		g.Section = *p.Section
	}
	return nil
}

// Me returns the guest that the caller is in an event.
func (*Library) Me(caller access.Caller, id media.EventID) (media.Guest, error) {
	me, joined := caller.GuestIn(id)
	switch {
	case joined:
		return me, nil
	case caller.Organiser:
		return me, media.Errorf(media.ErrNotFound, "the organiser becomes a guest of an event by adding something to it")
	}
	return me, media.NoSuch("event")
}

// EditMe changes the guest that the caller is in an event.
func (l *Library) EditMe(ctx context.Context, caller access.Caller, id media.EventID, p Profile) (me media.Guest, err error) {
	if me, err = l.Me(caller, id); err != nil {
		return me, err
	}
	err = l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		event, err := tx.Event(ctx, id)
		if err != nil {
			return err
		}
		// Saving the guest as the request found them could undo a block, or their leaving.
		before, err := tx.Guest(ctx, me.ID)
		if err != nil {
			return err
		} else if !before.Role.Attends() {
			return media.NoSuch("event")
		}
		me = before
		if err := p.apply(&me, event); err != nil || me == before {
			return err
		}
		if me.Name != before.Name {
			if err := withdrawCues(ctx, tx, me); err != nil {
				return err
			}
		}
		return tx.SaveGuest(ctx, me)
	})
	return me, err
}

// withdrawCues takes a guest's items off the wall and out of its queue. The
// wall credits them by name, and a cue approves only the name that they had.
func withdrawCues(ctx context.Context, tx *catalog.Tx, g media.Guest) error {
	cues, err := tx.OpenCues(ctx, g.Event)
	for _, cue := range cues {
		if cue.Guest == g.ID {
			cue.Outcome = media.Withdrawn
			if err := tx.SaveCue(ctx, cue); err != nil {
				return err
			}
		}
	}
	return err
}
