package moments

import (
	"context"
	"slices"

	"hyraxtube/internal/media"
)

// loadBatch bounds the clips that are read at once.
const loadBatch = 1024

// known returns what is in memory of an event, which may be nothing yet.
func (f *Finder) known(id media.EventID) *event {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.events[id] == nil {
		f.events[id] = &event{id: id}
	}
	return f.events[id]
}

// event returns what is in memory of an event, reading it if need be.
func (f *Finder) event(ctx context.Context, id media.EventID) (*event, error) {
	e := f.known(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byID != nil {
		return e, nil
	}
	loaded := &event{store: new(store), byID: map[media.ItemID]*clip{}}
	if err := f.loadClips(ctx, id, loaded); err != nil {
		return e, err
	}
	if err := f.loadLinks(ctx, loaded); err != nil {
		return e, err
	}
	e.store, e.byID, e.byStart, e.longest, e.queue = loaded.store, loaded.byID, loaded.byStart, loaded.longest, loaded.queue
	e.version = loaded.version + 1
	e.withdrawn = e.version // so that the first reader waits for its moments
	f.rouse(e)
	return e, nil
}

func (f *Finder) loadClips(ctx context.Context, id media.EventID, e *event) error {
	for after := int64(0); ; {
		items, err := f.catalog.Clips(ctx, id, after, loadBatch)
		if err != nil || len(items) == 0 {
			slices.SortFunc(e.byStart, inOrder)
			return err
		}
		heard, err := f.heard(ctx, items)
		if err != nil {
			return err
		}
		for _, it := range items {
			if after = it.Number; it.Listed() {
				c := e.store.add(it)
				c.heard = heard[it.ID]
				e.byID[c.id], e.byStart, e.longest = c, append(e.byStart, c), max(e.longest, c.length)
			}
		}
	}
}

// loadLinks links the clips that have been matched, and queues the rest.
func (f *Finder) loadLinks(ctx context.Context, e *event) error {
	for clips := range slices.Chunk(e.byStart, loadBatch) {
		var ids []media.ItemID
		for _, c := range clips {
			if c.heard {
				ids = append(ids, c.id)
			}
		}
		matches, err := f.catalog.MatchesOf(ctx, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			c := e.byID[id]
			m, matched := matches[id]
			if !matched || c.open && !m.Open {
				e.enqueue(c)
			}
			for other, lag := range m.Lags {
				e.link(c, e.byID[other], lag)
			}
		}
	}
	return nil
}
