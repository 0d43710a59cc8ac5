// Package engine searches items in memory.
package engine

import (
	"cmp"
	"slices"
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Engine holds the live items of every event.
type Engine struct {
	mu    sync.RWMutex
	items map[int64]media.Item
}

// New returns an empty Engine.
func New() *Engine { return &Engine{items: map[int64]media.Item{}} }

// Put adds or replaces an item, or removes it if it is not live.
func (e *Engine) Put(it *media.Item) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if delete(e.items, it.Number); it.State == media.Live {
		e.items[it.Number] = *it
	}
}

// Search returns a page of the matches that the caller may see.
func (e *Engine) Search(caller access.Caller, q Query) (page Page, err error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	var found []media.Item
	for _, it := range e.items {
		switch {
		case it.Event != q.Event, !caller.CanSee(it.Audience),
			!q.From.IsZero() && it.End().Before(q.From), !q.To.IsZero() && it.Start.After(q.To),
			q.Radius > 0 && (it.Place == nil || q.Near.Distance(*it.Place) > q.Radius),
			q.MinQuality != nil && (!it.Rating.Rated() || it.Rating.Quality < *q.MinQuality),
			q.MaxQuality != nil && (!it.Rating.Rated() || it.Rating.Quality > *q.MaxQuality),
			q.Kinds != nil && !slices.Contains(q.Kinds, it.Kind), q.Guests != nil && !slices.Contains(q.Guests, it.Owner):
		default:
			found = append(found, it)
		}
	}
	slices.SortFunc(found, func(a, b media.Item) int {
		if q.Sort == ByQuality {
			return cmp.Compare(b.Rating.Quality, a.Rating.Quality)
		}
		return b.Start.Compare(a.Start)
	})
	page.Total = len(found)
	for _, it := range found[:min(q.Limit, len(found))] {
		page.IDs = append(page.IDs, it.ID)
	}
	return page, nil
}
