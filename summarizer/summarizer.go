// Package summarizer runs the jobs. Each map runs where its input lies, on a
// phone or on the hub; the reduce records the results, and writes the index to
// the server rack. A run touches only what is new since the last.
package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// Summarizer schedules the maps and reduces their results.
type Summarizer struct {
	catalog *catalog.Catalog
	rack    storage.Rack
	fleet   *fleet.Fleet
	index   *indexer.Index

	mapping sync.WaitGroup
	results chan result
	done    chan media.PhoneID // sites that have tried all their tasks

	// Only Run's goroutine touches these.
	busy   map[media.PhoneID]bool
	failed map[catalog.Task]setback
}

// New returns a summarizer.
func New(c *catalog.Catalog, rack storage.Rack, f *fleet.Fleet, index *indexer.Index) *Summarizer {
	return &Summarizer{
		catalog: c, rack: rack, fleet: f, index: index,
		results: make(chan result, resultsPerWrite), done: make(chan media.PhoneID),
		busy: map[media.PhoneID]bool{}, failed: map[catalog.Task]setback{},
	}
}

// Run starts a run now and at each period, until ctx ends. Results are reduced
// as they come, so a slow phone holds up neither the others nor the next run.
func (s *Summarizer) Run(ctx context.Context, period time.Duration) {
	defer s.mapping.Wait()
	s.mapping.Go(func() { s.keepSaved(ctx, period) })
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for err := s.startMaps(ctx); ctx.Err() == nil; {
		if err != nil {
			slog.ErrorContext(ctx, "summarizing failed; the next run will try again", "err", err)
		}
		select {
		case first := <-s.results:
			err = s.reduce(ctx, first)
		case site := <-s.done:
			delete(s.busy, site)
			err = s.reduce(ctx) // its last results, before its tasks are listed again
		case <-ticker.C:
			err = s.startMaps(ctx)
		case <-ctx.Done():
		}
	}
}

// keepSaved writes the index at each period. It has a goroutine of its own so
// that a slow rack delays no rating.
func (s *Summarizer) keepSaved(ctx context.Context, period time.Duration) {
	for tick := time.Tick(period); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		if err := s.index.Save(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, storage.ErrDown) {
			slog.ErrorContext(ctx, "saving the index failed; the next run will try again", "err", err)
		}
	}
}

// startMaps sets to work each site that has tasks, is here, and is not at work already.
func (s *Summarizer) startMaps(ctx context.Context) error {
	ids, err := s.catalog.TaskSites(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		site, here := s.site(id)
		if !here || s.busy[id] {
			continue
		}
		tasks, err := s.catalog.Tasks(ctx, id)
		if err != nil {
			return err
		}
		if tasks = s.due(tasks, time.Now()); len(tasks) == 0 {
			continue
		}
		s.busy[id] = true
		s.mapping.Go(func() {
			s.work(ctx, site, tasks)
			select {
			case s.done <- id:
			case <-ctx.Done():
			}
		})
	}
	return nil
}
