package cuts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/montage/cut"
	"hyraxtube/internal/studio"
)

const (
	// callingBack is how long after the hub has started a cut from before waits for its phones.
	callingBack = time.Minute
	// maxMute is how many clips may turn out to be mute before it is taken that all unaligned ones are.
	maxMute = 8
)

// worker renders one revision of a cut.
type worker struct {
	cuts     *Cuts
	revision int
	cancel   context.CancelFunc
	done     chan struct{}
	progress atomic.Int64 // in thousandths; it never falls

	// Only run uses the rest.
	cut                   media.Cut
	patientUntil          time.Time
	retried, failed, mute map[media.ItemID]bool
}

func (c *Cuts) newWorker(ctx context.Context, unmade media.Cut, hubStarted time.Time) (*worker, context.Context) {
	w := &worker{
		cuts: c, revision: unmade.Revision, done: make(chan struct{}), cut: unmade,
		retried: map[media.ItemID]bool{}, failed: map[media.ItemID]bool{}, mute: map[media.ItemID]bool{},
	}
	if unmade.Made.Before(hubStarted) {
		w.patientUntil = hubStarted.Add(callingBack)
	}
	ctx, w.cancel = context.WithCancel(ctx)
	c.workers.Store(unmade.ID, w)
	return w, ctx
}

// serves reports whether the worker is at work on what a cut needs.
func (w *worker) serves(c media.Cut) bool {
	select {
	case <-w.done:
		return false
	default:
		return c.State == media.CutMaking && c.Revision == w.revision
	}
}

func (w *worker) stop() {
	w.cancel()
	<-w.done
}

func (w *worker) run(ctx context.Context) {
	defer close(w.done)
	size, err := w.render(ctx)
	if ctx.Err() != nil {
		return // whoever stopped it has recorded why, or the next start carries on
	}
	if w.cut.State, w.cut.Size = media.CutReady, size; err != nil {
		slog.InfoContext(ctx, "a cut could not be made", "cut", w.cut.ID, "err", err)
		w.cut.State, w.cut.Size = media.CutFailed, 0
		_, w.cut.Note = mediahttp.Explain(err)
	}
	if err := w.save(ctx); err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "recording a cut failed; it will be tried again", "cut", w.cut.ID, "err", err)
	}
}

func (w *worker) save(ctx context.Context) error {
	return w.cuts.record(ctx, w.cut, func(now *media.Cut) {
		if now.State == media.CutMaking {
			*now = w.cut
		}
	})
}

// render tries until the cut is made, or cannot be. Each setback rules out a clip or its sound, so it ends.
func (w *worker) render(ctx context.Context) (int64, error) {
	for {
		size, err := w.cuts.studio.Render(ctx, w.cut, w.cuts.folder(w.cut.ID), func(part float64) {
			w.progress.Store(max(w.progress.Load(), int64(1000*part)))
		})
		setback, ok := errors.AsType[*studio.Setback](err)
		if !ok || ctx.Err() != nil {
			return size, err
		}
		if errors.Is(setback, media.ErrAway) && w.returns(ctx, setback.Item) {
			continue
		}
		if err := w.mend(ctx, setback); err != nil {
			return 0, err
		}
	}
}

// returns reports whether an item that was away is back, and is worth one more try.
func (w *worker) returns(ctx context.Context, it media.Item) bool {
	if w.retried[it.ID] {
		return false
	}
	w.retried[it.ID] = true
	for tick := time.Tick(100 * time.Millisecond); !w.cuts.transfers.Available(it); <-tick {
		if ctx.Err() != nil || time.Now().After(w.patientUntil) {
			return false
		}
	}
	return true
}

// mend plans the cut again without what a setback rules out.
func (w *worker) mend(ctx context.Context, s *studio.Setback) error {
	why := "it cannot be played"
	if errors.Is(s, media.ErrAway) && s.Item.OnServer {
		why = "the server rack did not answer"
	} else if errors.Is(s, media.ErrAway) {
		why = "its phone left"
	}
	if errors.Is(s, studio.ErrMute) {
		w.mute[s.Item.ID] = true
	} else {
		w.failed[s.Item.ID] = true
		// No name is kept, since its guest may ask to be forgotten.
		if note := fmt.Sprintf("An angle was dropped because %s.", why); !strings.Contains(w.cut.Note, note) {
			w.cut.Note = strings.TrimSpace(w.cut.Note + " " + note)
		}
	}
	var scenes []media.Scene
	for _, scene := range w.cut.Scenes {
		takes, err := w.cuts.takes(ctx, w.cuts.catalog, scene.Angles)
		if err != nil {
			return err
		}
		takes = slices.DeleteFunc(takes, func(t cut.Take) bool { return w.failed[t.ID] })
		for i, t := range takes {
			takes[i].Mute = w.mute[t.ID] || !t.Aligned && len(w.mute) >= maxMute
		}
		if scene.Shots, scene.Sound = cut.Mend(scene, takes, cut.Share(len(w.cut.Scenes))); len(scene.Shots) > 0 {
			scenes = append(scenes, scene)
		}
	}
	// A clip that was taken away meanwhile is missing from the new plan, which must not hide that it was in the old.
	if intact, err := Intact(ctx, w.cuts.catalog, w.cut); !intact {
		return cmp.Or(err, media.Errorf(media.ErrConflict, withdrawal))
	}
	if len(scenes) == 0 {
		return media.Errorf(media.ErrConflict, "no angle is left to cut: the last was dropped because %s", why)
	}
	w.cut.Scenes = scenes
	return w.save(ctx)
}
