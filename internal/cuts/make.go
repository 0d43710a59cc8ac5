package cuts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/cut"
	"hyraxtube/internal/studio"
)

// The most cuts that an event may have, and have in the making.
const (
	MaxCuts   = 50
	MaxMaking = 3
)

var (
	errNoMoments = media.Errorf(media.ErrConflict, "there is nothing to cut yet: a moment needs clips that several guests filmed at once")
	errNoAngles  = media.Errorf(media.ErrConflict, "there is nothing to cut: no video of %g seconds or more may go on the big screen", cut.MinShot.Seconds())
	errAllAway   = media.Errorf(media.ErrConflict, "there is nothing to cut just now: the phones that hold the clips are away")
)

// Make plans a cut of one moment, and has it rendered.
func (r Room) Make(ctx context.Context, m media.Moment) (media.CutID, error) {
	title := cmp.Or(m.Name, "Moment at "+m.Start.In(r.Event.Location()).Format("15:04"))
	return r.make(ctx, media.Cut{Moment: m.ID, Title: title}, []media.Moment{m})
}

// MakeTop is Make for the top few of the event's moments, in the order in which they happened.
func (r Room) MakeTop(ctx context.Context, moments []media.Moment) (media.CutID, error) {
	if len(moments) == 0 {
		return "", errNoMoments
	}
	ranked := slices.SortedFunc(slices.Values(moments), func(a, b media.Moment) int { return cmp.Compare(a.Rank, b.Rank) })
	return r.make(ctx, media.Cut{Title: "Top moments"}, ranked)
}

func (r Room) make(ctx context.Context, c media.Cut, ranked []media.Moment) (id media.CutID, err error) {
	if err := studio.CanCut(); err != nil {
		return "", err
	}
	c.ID, c.Event, c.Made, c.State = media.NewID[media.CutID](), r.Event.ID, time.Now(), media.CutMaking
	if c.Scenes, c.Note, err = r.plan(ctx, ranked); err != nil {
		return "", err
	}
	err = r.cuts.write(ctx, func(tx *catalog.Tx) error {
		if _, err := tx.Event(ctx, c.Event); err != nil { // it may have been deleted meanwhile
			return err
		}
		others, err := tx.Cuts(ctx, c.Event)
		if err != nil {
			return err
		}
		for _, other := range others {
			if other.State == media.CutMaking && other.Moment == c.Moment { // a second click
				id = other.ID
				return nil
			}
		}
		if len(others) >= MaxCuts {
			return media.Errorf(media.ErrConflict, "an event may have %d cuts; delete one first", MaxCuts)
		} else if err := roomToMake(others); err != nil {
			return err
		}
		id = c.ID
		return tx.SaveCut(ctx, c)
	})
	return id, err
}

func roomToMake(others []media.Cut) error {
	making := 0
	for _, other := range others {
		if other.State == media.CutMaking {
			making++
		}
	}
	if making >= MaxMaking {
		return media.Errorf(media.ErrConflict, "%d cuts are being made already; wait for one, or cancel it", MaxMaking)
	}
	return nil
}

// plan returns the scenes of the first moments that can be cut, and a note if phones are missed.
func (r Room) plan(ctx context.Context, ranked []media.Moment) (scenes []media.Scene, note string, err error) {
	type dated struct {
		media.Scene
		start time.Time
	}
	var found []dated
	limit, nothing := cut.Share(min(len(ranked), cut.MaxScenes)), errNoAngles
	for _, m := range ranked {
		takes, err := r.cuts.takes(ctx, r.cuts.catalog, m.Angles)
		if err != nil {
			return nil, "", err
		}
		if slices.ContainsFunc(takes, func(t cut.Take) bool { return t.Away }) {
			note, nothing = "Angles whose phones were away are left out.", errAllAway
		}
		scene := media.Scene{Name: m.Name, Span: m.End.Sub(m.Start), Angles: m.Angles}
		if scene.Shots, scene.Sound = cut.Plan(takes, scene.Span, limit); len(scene.Shots) > 0 {
			found = append(found, dated{scene, m.Start})
		}
		if len(found) == cut.MaxScenes {
			break
		}
	}
	if len(found) == 0 {
		return nil, "", nothing
	}
	slices.SortFunc(found, func(a, b dated) int { return a.start.Compare(b.start) })
	for _, f := range found {
		scenes = append(scenes, f.Scene)
	}
	return scenes, note, nil
}
