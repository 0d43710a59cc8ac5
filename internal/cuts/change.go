package cuts

import (
	"context"
	"slices"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/cut"
	"hyraxtube/internal/studio"
)

// Swap gives a shot, counted from 0 through the cut, to another clip of its
// moment, and has the cut rendered again. The sound stays as it is.
func (r Room) Swap(ctx context.Context, id media.CutID, number int, to media.ItemID) error {
	return r.remake(ctx, id, func(tx *catalog.Tx, c *media.Cut) error {
		for _, scene := range c.Scenes {
			if number < 0 || number >= len(scene.Shots) {
				number -= len(scene.Shots)
				continue
			}
			takes, err := r.cuts.takes(ctx, tx, scene.Angles)
			if err != nil {
				return err
			}
			choices := append(cut.Alternatives(takes, scene.Shots[number]), scene.Shots[number])
			at := slices.IndexFunc(choices, func(s media.Shot) bool { return s.Item == to })
			if at < 0 {
				return media.Errorf(media.ErrInvalid, "item: must be an angle that filmed all of this shot, may go on the big screen, and can be reached")
			}
			scene.Shots[number] = choices[at]
			return nil
		}
		return media.NoSuch("shot")
	})
}

// Retry has a cut that was cancelled, failed or credits an old name rendered again.
func (r Room) Retry(ctx context.Context, id media.CutID) error {
	return r.remake(ctx, id, func(tx *catalog.Tx, c *media.Cut) error {
		if c.State == media.CutCancelled || c.State == media.CutFailed {
			return nil
		}
		clips, err := r.cuts.outdated(ctx, tx, *c)
		switch {
		case err != nil:
			return err
		case len(clips) == 0:
			return media.Errorf(media.ErrConflict, "this cut has not failed or been cancelled, and its credits are up to date")
		case slices.ContainsFunc(clips, func(it media.Item) bool { return !r.cuts.transfers.Available(it) }):
			return media.Errorf(media.ErrConflict, "the credits cannot be renewed just now: a clip that is needed is away")
		}
		return nil
	})
}

// outdated is studio.Outdated for a cut that is ready. A new name does not get into
// a cut by itself, or any guest could change what the broadcaster has approved.
func (c *Cuts) outdated(ctx context.Context, r Records, made media.Cut) ([]media.Item, error) {
	if made.State != media.CutReady {
		return nil, nil
	}
	items, err := r.Items(ctx, made.Items())
	return studio.Outdated(made, items, c.folder(made.ID)), err
}

// remake changes a cut and starts its next revision.
func (r Room) remake(ctx context.Context, id media.CutID, change func(*catalog.Tx, *media.Cut) error) error {
	return r.cuts.update(ctx, r.Event.ID, id, func(tx *catalog.Tx, c *media.Cut) error {
		intact, err := Intact(ctx, tx, *c)
		if err != nil {
			return err
		} else if !intact {
			return media.Errorf(media.ErrConflict, withdrawal)
		}
		// A wall holds what it has downloaded, and would go on showing a clip that the cut no longer answers for.
		cues, err := tx.OpenCues(ctx, c.Event)
		if err != nil {
			return err
		} else if slices.ContainsFunc(cues, func(cue media.Cue) bool { return cue.Cut == id }) {
			return media.Errorf(media.ErrConflict, "this cut is cued for the wall; take it off at the desk first")
		}
		all, err := tx.Cuts(ctx, c.Event)
		if err == nil && c.State != media.CutMaking {
			err = roomToMake(all)
		}
		if err == nil {
			err = change(tx, c)
		}
		if c.State == media.CutFailed {
			c.Note = ""
		}
		c.State, c.Size, c.Revision = media.CutMaking, 0, c.Revision+1
		return err
	})
}

// Cancel stops the making of a cut, and returns once it has stopped. The plan stays.
func (r Room) Cancel(ctx context.Context, id media.CutID) error {
	err := r.cuts.update(ctx, r.Event.ID, id, func(_ *catalog.Tx, c *media.Cut) error {
		if c.State != media.CutMaking && c.State != media.CutCancelled {
			return media.Errorf(media.ErrConflict, "this cut is no longer being made")
		}
		c.State = media.CutCancelled
		return nil
	})
	if err != nil {
		return err
	}
	return r.cuts.Tidy(ctx)
}

// Delete removes a cut in any state, and its file.
func (r Room) Delete(ctx context.Context, id media.CutID) error {
	err := r.cuts.write(ctx, func(tx *catalog.Tx) error {
		if _, err := tx.Cut(ctx, r.Event.ID, id); err != nil {
			return err
		}
		return tx.RemoveCut(ctx, r.Event.ID, id)
	})
	if err != nil {
		return err
	}
	return r.cuts.Tidy(ctx)
}
