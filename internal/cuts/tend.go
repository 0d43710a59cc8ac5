package cuts

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/studio"
)

const withdrawal = "this cut is withdrawn, because a clip in it may no longer be shown to the whole event"

const (
	// Any change to the catalog may withdraw a cut. In a busy one, Run rests
	// between looks for at least leastRest, and restRatio times as long as a look took.
	leastRest, restRatio = 100 * time.Millisecond, 20
	// retryEvery is how often it looks when nothing changes, in case something failed.
	retryEvery = 10 * time.Second
)

// Run renders and withdraws cuts until ctx ends.
func (c *Cuts) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	for started := time.Now(); ctx.Err() == nil; {
		_, changed := c.catalog.Head()
		began := time.Now()
		err := c.tend(ctx, func(unmade media.Cut) {
			w, ctx := c.newWorker(ctx, unmade, started)
			running.Go(func() { w.run(ctx) })
		})
		if err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "looking after the cuts failed; trying again", "err", err)
		}
		c.rest(ctx, changed, max(leastRest, restRatio*time.Since(began)))
	}
}

func (c *Cuts) rest(ctx context.Context, changed <-chan struct{}, least time.Duration) {
	rested, until := time.After(least), time.After(retryEvery)
	for {
		select {
		case <-changed:
			changed, until = nil, rested
			continue
		case <-until:
		case <-c.news:
		case <-ctx.Done():
		}
		return
	}
}

// Tidy returns once every cut that should be is withdrawn, and nothing is left
// on the hub's disk of one that is neither ready nor being made.
func (c *Cuts) Tidy(ctx context.Context) error { return c.tend(ctx, func(media.Cut) {}) }

// tend is Tidy, and calls start for each cut that lacks a worker.
func (c *Cuts) tend(ctx context.Context, start func(media.Cut)) (failures error) {
	c.tending.Lock()
	defer c.tending.Unlock()
	all, err := c.catalog.StandingCuts(ctx)
	if err != nil {
		return err
	}
	kept := map[media.CutID]media.Cut{}
	for _, cut := range all {
		cut, err := c.settle(ctx, cut)
		if failures = errors.Join(failures, err); cut.State == media.CutReady || cut.State == media.CutMaking {
			kept[cut.ID] = cut
		}
	}
	for id, w := range c.workers.Range {
		if w := w.(*worker); !w.serves(kept[id.(media.CutID)]) {
			w.stop()
			c.workers.Delete(id)
		}
	}
	folders, _ := os.ReadDir(c.dir) // there is none before the first cut
	for _, folder := range folders {
		if _, ok := kept[media.CutID(folder.Name())]; !ok {
			failures = errors.Join(failures, os.RemoveAll(filepath.Join(c.dir, folder.Name())))
		}
	}
	for id, cut := range kept {
		if _, busy := c.workers.Load(id); !busy && cut.State == media.CutMaking {
			start(cut)
		}
	}
	return failures
}

// settle records what has become of a cut. A withdrawn one does not come back
// with its clip, since nobody has chosen that.
func (c *Cuts) settle(ctx context.Context, cut media.Cut) (media.Cut, error) {
	intact, err := Intact(ctx, c.catalog, cut)
	if err != nil {
		return cut, err
	}
	switch _, err := os.Stat(c.file(cut.ID)); {
	case !intact:
		cut.State, cut.Note, cut.Size, cut.Scenes = media.CutWithdrawn, withdrawal, 0, nil
	case cut.State == media.CutReady && errors.Is(err, fs.ErrNotExist): // as after a restore
		cut.State, cut.Size = media.CutMaking, 0
	default:
		return cut, nil
	}
	return cut, c.record(ctx, cut, func(now *media.Cut) { *now = cut })
}

// record changes a cut, unless it has since been deleted, withdrawn or revised.
func (c *Cuts) record(ctx context.Context, read media.Cut, change func(*media.Cut)) error {
	err := c.update(ctx, read.Event, read.ID, func(_ *catalog.Tx, now *media.Cut) error {
		if now.Revision == read.Revision && now.State != media.CutWithdrawn {
			change(now)
		}
		return nil
	})
	if errors.Is(err, media.ErrNotFound) {
		return nil
	}
	return err
}

func (c *Cuts) folder(id media.CutID) string { return filepath.Join(c.dir, string(id)) }
func (c *Cuts) file(id media.CutID) string   { return filepath.Join(c.folder(id), studio.CutFile) }

func (c *Cuts) hasFolder(id media.CutID) bool {
	_, err := os.Stat(c.folder(id))
	return err == nil
}
