// Package moments keeps each event's moments, and the alignment of its clips,
// current as items come and go.
//
// A clip's sound is compared once, with a bounded number of its neighbours, and
// the lags are stored. All else follows from those and from who may see what.
package moments

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// retryAfter is the pause after work that failed.
const retryAfter = time.Second

// Finder finds moments. It checks nobody's rights, but makes moments only of
// what the whole event may see.
type Finder struct {
	catalog  *catalog.Catalog
	feature  Feature
	followed watch.Value[int64] // the last change that the events in memory reflect
	wake     chan struct{}

	mu     sync.Mutex // guards the maps
	events map[media.EventID]*event
	busy   map[*event]bool // those that may have work waiting
}

// Feature is told the best angles of an event's moments, each with the number
// of guests who filmed its moment, whenever they may have changed.
type Feature func(event media.EventID, best map[media.ItemID]int)

// New returns a Finder, which answers once it is Run.
func New(c *catalog.Catalog, feature Feature) *Finder {
	f := &Finder{catalog: c, feature: feature, wake: make(chan struct{}, 1), events: map[media.EventID]*event{}, busy: map[*event]bool{}}
	head, _ := c.Head()
	f.followed.Set(head) // an event is read whole when it is first needed
	return f
}

// Run works until ctx ends.
func (f *Finder) Run(ctx context.Context) {
	var follower sync.WaitGroup
	defer follower.Wait()
	follower.Go(func() {
		after, _ := f.followed.Get()
		f.catalog.Follow(ctx, after, func(items []media.Item, through int64) error {
			err := f.apply(ctx, items)
			if err == nil {
				f.followed.Set(through)
			}
			return err
		})
	})
	f.report(ctx, f.resume(ctx))
	for ctx.Err() == nil {
		var again <-chan time.Time
		if wait, more := f.work(ctx); more {
			again = time.After(wait)
		}
		select {
		case <-f.wake:
		case <-again:
		case <-ctx.Done():
		}
	}
}

// resume reads the events that have best angles to feature.
func (f *Finder) resume(ctx context.Context) error {
	ids, err := f.catalog.EventsWithMoments(ctx)
	for _, id := range ids {
		_, loadErr := f.event(ctx, id)
		err = errors.Join(err, loadErr)
	}
	return err
}

// work gives each busy event a turn, and returns how soon one needs another.
func (f *Finder) work(ctx context.Context) (wait time.Duration, more bool) {
	f.mu.Lock()
	turns := maps.Clone(f.busy)
	clear(f.busy)
	f.mu.Unlock()
	wait = retryAfter
	for e := range turns {
		_, err := f.event(ctx, e.id)
		if err == nil {
			err = errors.Join(f.match(ctx, e), f.arrangeIfRested(ctx, e))
		}
		f.report(ctx, err)
		if due, unfinished := e.due(); unfinished {
			if more = true; err == nil {
				wait = min(wait, time.Until(due))
			}
			f.mu.Lock()
			f.busy[e] = true
			f.mu.Unlock()
		}
	}
	return wait, more
}

// rouse gives an event a turn soon.
func (f *Finder) rouse(e *event) {
	f.mu.Lock()
	f.busy[e] = true
	f.mu.Unlock()
	watch.Nudge(f.wake)
}

func (f *Finder) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "finding moments failed", "err", err)
	}
}
