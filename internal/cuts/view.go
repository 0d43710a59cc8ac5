package cuts

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/cut"
	"hyraxtube/internal/studio"
)

// maxOthers is how many alternatives are listed for a shot. Swap takes any.
const maxOthers = 6

// Cut is a cut as it stands this instant.
type Cut struct {
	media.Cut
	Progress float64 // from 0 to 1
}

// Shot is a shot, or a stretch of sound, with its clip.
type Shot struct {
	Clip media.Item
	media.Stretch
	// At counts from the start of the cut.
	At         time.Duration
	Scene      int
	Steadiness float64 // if the clip is rated
	Aligned    bool
	// Others could take its place, the best first.
	Others []Shot
}

// Edit is a cut with what it is made of.
type Edit struct {
	Cut
	Shots, Sound []Shot
	// OldCredits says that a guest in it has changed their name since it was rendered.
	OldCredits bool
}

// List returns the event's cuts, the latest first.
func (r Room) List(ctx context.Context) ([]Cut, error) {
	stored, err := r.cuts.catalog.Cuts(ctx, r.Event.ID)
	list := make([]Cut, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		list[i], err = r.cuts.current(ctx, stored[i])
	}
	return list, err
}

func (r Room) cut(ctx context.Context, id media.CutID) (Cut, error) {
	stored, err := r.cuts.catalog.Cut(ctx, r.Event.ID, id)
	if err != nil {
		return Cut{}, err
	}
	return r.cuts.current(ctx, stored)
}

// current does not wait for Run to notice a change. By the time that anyone is
// told of a withdrawal, the file has gone.
func (c *Cuts) current(ctx context.Context, stored media.Cut) (now Cut, err error) {
	if now.Cut = stored; stored.State != media.CutWithdrawn {
		now.Cut, err = c.settle(ctx, stored)
	}
	w, working := c.workers.Load(now.ID)
	switch {
	case err != nil:
		return Cut{}, err
	case now.State == media.CutReady:
		now.Progress = 1
	case working && w.(*worker).serves(now.Cut):
		now.Progress = float64(w.(*worker).progress.Load()) / 1000
	case now.State == media.CutWithdrawn && c.hasFolder(now.ID):
		err = c.Tidy(ctx)
	}
	return now, err
}

// Edit returns one of the event's cuts.
func (r Room) Edit(ctx context.Context, id media.CutID) (e Edit, err error) {
	if e.Cut, err = r.cut(ctx, id); err != nil {
		return e, err
	}
	outdated, err := r.cuts.outdated(ctx, r.cuts.catalog, e.Cut.Cut)
	if err != nil {
		return e, err
	}
	e.OldCredits = len(outdated) > 0
	var start time.Duration
	for number, scene := range e.Scenes {
		takes, err := r.cuts.takes(ctx, r.cuts.catalog, scene.Angles)
		if err != nil {
			return e, err
		}
		show := func(shots []media.Shot) (shown []Shot) {
			for _, s := range shots {
				if at := slices.IndexFunc(takes, func(t cut.Take) bool { return t.ID == s.Item }); at >= 0 { // or it has just gone
					t := takes[at]
					shown = append(shown, Shot{
						Clip: t.Item, Stretch: s.Stretch, At: start + s.At - scene.Start(), Scene: number,
						Steadiness: cut.Steadiness(t.Rating, s.Stretch), Aligned: t.Aligned,
					})
				}
			}
			return shown
		}
		for i := range scene.Shots {
			others := cut.Alternatives(takes, scene.Shots[i])
			for _, shot := range show(scene.Shots[i : i+1]) {
				shot.Others = show(others[:min(len(others), maxOthers)])
				e.Shots = append(e.Shots, shot)
			}
		}
		e.Sound, start = append(e.Sound, show(scene.Sound)...), start+scene.Length()
	}
	return e, nil
}

// Open returns a cut's file. While it is being made, the error is a *media.Unfinished.
func (r Room) Open(ctx context.Context, id media.CutID) (*studio.Rendition, error) {
	c, err := r.cut(ctx, id)
	unfinished := &media.Unfinished{Why: "the hub is making this cut", Progress: c.Progress}
	switch {
	case err != nil:
		return nil, err
	case c.State == media.CutMaking:
		return nil, unfinished
	case c.State == media.CutWithdrawn:
		return nil, media.Errorf(media.ErrNotFound, withdrawal)
	case c.State == media.CutCancelled:
		return nil, media.Errorf(media.ErrConflict, "this cut was cancelled")
	case c.State == media.CutFailed:
		return nil, media.Errorf(media.ErrConflict, "this cut could not be made: %s", c.Note)
	}
	file, err := media.OpenFile(r.cuts.file(id))
	if errors.Is(err, fs.ErrNotExist) { // a shot has just been swapped
		return nil, unfinished
	} else if err != nil {
		return nil, err
	}
	return &studio.Rendition{File: file.File, Original: media.Original{
		Name: c.Title + ".mp4", Size: file.Size(), Facts: media.Facts{Kind: media.Video, Format: media.MP4},
		Digest: sha256.Sum256(fmt.Append(nil, c.ID, file.Size(), file.Info.ModTime().UnixNano())),
	}}, nil
}
