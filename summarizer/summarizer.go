// Package summarizer runs the jobs. Each map runs where its input lies, on a
// phone or on the hub; the reduce records the results, and writes the index to
// the server rack. A run touches only what is new since the last.
package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/transfer"
	"hyraxtube/internal/watch"
)

// Previews returns an item's preview, which is empty if it has none.
type Previews func(context.Context, media.Item) ([]byte, error)

// Summarizer schedules the maps and reduces their results.
type Summarizer struct {
	// Board shows what the jobs have been doing.
	Board Board

	catalog   *catalog.Catalog
	rack      storage.Rack
	fleet     *fleet.Fleet
	transfers *transfer.Transfers
	index     *indexer.Index
	previews  Previews

	mapping sync.WaitGroup
	results chan result
	done    chan stint

	// Only Run's goroutine touches these.
	runs  runs
	begun map[media.PhoneID]map[catalog.Task]progress
}

// New returns a summarizer.
func New(c *catalog.Catalog, rack storage.Rack, f *fleet.Fleet, t *transfer.Transfers, index *indexer.Index, previews Previews) *Summarizer {
	s := &Summarizer{
		catalog: c, rack: rack, fleet: f, transfers: t, index: index, previews: previews,
		results: make(chan result, resultsPerWrite), done: make(chan stint),
		begun: map[media.PhoneID]map[catalog.Task]progress{},
	}
	s.runs = newRuns(&s.Board)
	return s
}

// Run starts a run now and at each period, until ctx ends. Results are reduced
// as they come, so a slow phone holds up neither the others nor the next run.
func (s *Summarizer) Run(ctx context.Context, period time.Duration) {
	defer s.mapping.Wait()
	s.mapping.Go(func() { s.keepSaved(ctx, period) })
	s.mapping.Go(func() { s.keepSurveying(ctx, period) })
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for err := s.startMaps(ctx, period); ctx.Err() == nil; {
		if err != nil {
			slog.ErrorContext(ctx, "summarizing failed; the next run will try again", "err", err)
		}
		s.runs.review()
		select {
		case first := <-s.results:
			err = s.reduce(ctx, first)
		case ended := <-s.done:
			err = s.endStint(ctx, ended)
		case <-ticker.C:
			err = s.startMaps(ctx, period)
		case <-s.runs.overdue:
			err = nil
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
		began := time.Now()
		if err := s.index.Save(ctx); err == nil {
			// Changes scattered over a large event touch every part. Saving them
			// as fast as they come would take a whole core.
			_ = watch.Sleep(ctx, min(4*time.Since(began), time.Minute))
		} else if ctx.Err() == nil && !errors.Is(err, storage.ErrDown) {
			slog.ErrorContext(ctx, "saving the index failed; the next run will try again", "err", err)
		}
	}
}

// startMaps sets to work each site that has tasks and is not at work already.
// They begin in turn, since all their results at once would hold up searches.
func (s *Summarizer) startMaps(ctx context.Context, period time.Duration) error {
	const stintGap = 40 * time.Millisecond
	ids, err := s.catalog.TaskSites(ctx)
	if err != nil {
		return err
	}
	clear(s.runs.absent)
	before := len(s.runs.atWork)
	for _, id := range ids {
		started := time.Duration(len(s.runs.atWork) - before)
		if err := s.startStint(ctx, id, started*min(period/time.Duration(len(ids)), stintGap)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Summarizer) startStint(ctx context.Context, id media.PhoneID, after time.Duration) error {
	if s.runs.atWork[id] {
		return nil
	}
	at, here := s.site(id)
	if !here {
		s.runs.absent[id] = Away
		return nil
	}
	tasks, err := s.catalog.Tasks(ctx, id)
	if err != nil {
		return err
	}
	now := at.fitness()
	due := slices.DeleteFunc(s.due(id, tasks, time.Now()), func(e errand) bool { return !now.admits(e.progress) })
	if len(due) == 0 {
		if now != fit && len(tasks) > 0 {
			s.runs.absent[id] = now.absence()
		}
		return nil
	}
	s.runs.atWork[id] = true
	s.mapping.Go(func() {
		_ = watch.Sleep(ctx, after) // work does nothing once ctx has ended
		select {
		case s.done <- stint{site: id, unfinished: !s.work(ctx, at, due)}:
		case <-ctx.Done():
		}
	})
	return nil
}

func (s *Summarizer) endStint(ctx context.Context, ended stint) error {
	delete(s.runs.atWork, ended.site)
	// Its last results are taken in before its tasks are listed again.
	if err := s.reduce(ctx); err != nil || !ended.unfinished {
		return err
	}
	return s.startStint(ctx, ended.site, 0)
}
