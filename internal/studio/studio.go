// Package studio makes renditions: files that every browser plays and that
// hold nothing but picture and sound. It makes each when it is first asked
// for, in a bounded queue, and keeps it on the hub's disk until its item goes
// or the room is needed. It renders cuts too, which share that queue.
package studio

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"runtime"
	"sync"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/studio/credit"
	"hyraxtube/internal/transfer"
)

// Studio makes and keeps renditions, while Run runs.
type Studio struct {
	catalog   *catalog.Catalog
	transfers *transfer.Transfers
	want      func(context.Context, media.ItemID) error
	fonts     *credit.Fonts
	cores     int
	news      chan struct{} // holds a token when the queue has changed

	mu       sync.Mutex // guards what follows, and what a job says that it guards
	shelf    *shelf
	queue    []*job // oldest first
	failures failures
	room     chan struct{} // closed and replaced when a job leaves the queue
}

// New returns a Studio that keeps up to budget bytes of renditions in dir. It
// calls want for an item whose whole original it needs from a phone.
func New(c *catalog.Catalog, t *transfer.Transfers, want func(context.Context, media.ItemID) error, dir string, budget int64) (*Studio, error) {
	shelf, err := openShelf(dir, budget)
	return &Studio{
		catalog: c, transfers: t, want: want, cores: runtime.GOMAXPROCS(0), news: make(chan struct{}, 1),
		fonts: &credit.Fonts{Cache: filepath.Join(dir, fontsDir)},
		shelf: shelf, failures: failures{}, room: make(chan struct{}),
	}, err
}

// Run works through the queue, and erases the renditions of items that go,
// until ctx ends.
func (s *Studio) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { s.follow(ctx) })
	for {
		select {
		case <-s.news:
			for _, j := range s.dispatch(ctx) {
				workers.Go(func() { s.work(j) })
			}
		case <-ctx.Done():
			return
		}
	}
}

// follow needs no cursor, since it begins by looking at all that is on the shelf.
func (s *Studio) follow(ctx context.Context) {
	head, _ := s.catalog.Head()
	s.mu.Lock()
	shelved := s.shelf.items()
	s.mu.Unlock()
	for _, id := range shelved {
		// If the catalog cannot say, erasing is the safe side.
		if _, err := s.catalog.Item(ctx, id); err != nil && ctx.Err() == nil {
			if err := s.Erase(id); err != nil {
				slog.ErrorContext(ctx, "erasing an item's renditions failed", "item", id, "err", err)
			}
		}
	}
	s.catalog.Follow(ctx, head, func(items []media.Item, _ int64) (err error) {
		for _, it := range items {
			if it.State != media.Live {
				err = errors.Join(err, s.Erase(it.ID))
			}
		}
		return err
	})
}

// Erase stops an item's jobs and removes its renditions. A job that has not yet
// begun finds for itself that the item is gone.
func (s *Studio) Erase(id media.ItemID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.queue {
		if j.Item.ID == id && j.stop != nil {
			j.stop(media.NoSuch("item"))
		}
	}
	return s.shelf.erase(id)
}
