package moments

import (
	"context"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// apply takes in items that have changed.
func (f *Finder) apply(ctx context.Context, items []media.Item) error {
	byEvent := map[media.EventID][]media.Item{}
	for _, it := range items {
		if it.Kind != media.Photo {
			byEvent[it.Event] = append(byEvent[it.Event], it)
		}
	}
	for id, changed := range byEvent {
		e, err := f.event(ctx, id)
		if err != nil {
			return err
		}
		heard, err := f.heard(ctx, changed)
		if err != nil {
			return err
		}
		e.mu.Lock()
		for _, it := range changed {
			e.update(it, heard[it.ID])
		}
		e.mu.Unlock()
		f.rouse(e)
	}
	return nil
}

// heard returns which items have a signature.
func (f *Finder) heard(ctx context.Context, items []media.Item) (map[media.ItemID]bool, error) {
	ids := make([]media.ItemID, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	ids, err := f.catalog.Measured(ctx, jobs.Sound, ids)
	heard := make(map[media.ItemID]bool, len(ids))
	for _, id := range ids {
		heard[id] = true
	}
	return heard, err
}

// current returns an event as of every change committed before the call.
func (f *Finder) current(ctx context.Context, id media.EventID) (*event, error) {
	if err := f.catalog.Await(ctx, &f.followed); err != nil {
		return nil, err
	}
	return f.event(ctx, id)
}

// event returns what is in memory of an event, reading it if need be.
func (f *Finder) event(ctx context.Context, id media.EventID) (*event, error) {
	f.mu.Lock()
	e := f.events[id]
	if e == nil {
		e = &event{id: id}
		f.events[id] = e
	}
	f.mu.Unlock()

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byID != nil {
		return e, nil
	}
	return e, f.load(ctx, e)
}

func (f *Finder) load(ctx context.Context, e *event) error {
	items, err := f.catalog.Clips(ctx, e.id)
	if err != nil {
		return err
	}
	heard, err := f.heard(ctx, items)
	if err != nil {
		return err
	}
	matches, err := f.catalog.MatchesIn(ctx, e.id)
	if err != nil {
		return err
	}
	e.byID = make(map[media.ItemID]*clip, len(items))
	for _, it := range items {
		e.update(it, heard[it.ID])
	}
	for _, m := range matches {
		c := e.byID[m.Item]
		if c == nil {
			continue
		}
		c.waiting = c.heard && c.open() && !m.Open
		for id, lag := range m.Lags {
			e.link(c, e.byID[id], lag)
		}
	}
	e.version++
	e.withdrawn = e.version // so that the first reader waits for its moments
	f.rouse(e)
	return nil
}
