// Package similar finds the items that look or sound like an example, and the
// bursts and near-duplicates among one guest's. Looks are held in memory, where
// they follow the catalog. Sounds' signatures are far larger, and are read from it.
package similar

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// loadBatch bounds the summaries that are read at once.
const loadBatch = 512

// Index is the Store of a catalog's items.
type Index struct {
	Store
	catalog   *catalog.Catalog
	search    *indexer.Index
	listening chan struct{}      // holds a token during a search by sound, so that those take one core
	shown     watch.Value[int64] // the latest change that it holds; 0 until it has loaded
}

// New returns an index that is empty until it is Run, so that a hub with a
// million items does not wait for it to start.
func New(c *catalog.Catalog, search *indexer.Index) *Index {
	return &Index{catalog: c, search: search, listening: make(chan struct{}, 1)}
}

// Run loads the index, and keeps it current until ctx ends.
func (x *Index) Run(ctx context.Context) {
	// Loading may already take in some later changes. That does no harm, since
	// each puts in the item as it is now.
	head, _ := x.catalog.Head()
	for err := x.load(ctx); err != nil; err = x.load(ctx) {
		select {
		case <-time.After(time.Second):
			slog.ErrorContext(ctx, "loading the index of similar items failed; trying again", "err", err)
		case <-ctx.Done():
			return
		}
	}
	x.shown.Set(head)
	var preparing sync.WaitGroup
	defer preparing.Wait()
	preparing.Go(func() { x.keepPrepared(ctx) })
	x.catalog.Follow(ctx, head, func(items []media.Item, through int64) error {
		err := x.refresh(ctx, items)
		if err == nil {
			x.shown.Set(through)
		}
		return err
	})
}

func (x *Index) keepPrepared(ctx context.Context) {
	for ctx.Err() == nil {
		_, changed := x.shown.Get()
		x.Prepare(ctx)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Await returns once the index holds every change committed before the call.
func (x *Index) Await(ctx context.Context) error { return x.catalog.Await(ctx, &x.shown) }

func (x *Index) load(ctx context.Context) error {
	for after := int64(0); ; {
		summaries, err := x.catalog.SummariesSince(ctx, jobs.Look, after, loadBatch)
		if err != nil || len(summaries) == 0 {
			return err
		}
		ids, looks := make([]media.ItemID, len(summaries)), make(map[media.ItemID][]byte, len(summaries))
		for i, s := range summaries {
			ids[i], looks[s.Item], after = s.Item, s.Data, s.Seq
		}
		items, err := x.catalog.Items(ctx, ids)
		if err != nil {
			return err
		}
		x.Put(items, looks)
	}
}

func (x *Index) refresh(ctx context.Context, items []media.Item) error {
	ids := make([]media.ItemID, len(items))
	for i := range items {
		ids[i] = items[i].ID
	}
	looks, err := x.catalog.Summaries(ctx, jobs.Look, ids)
	if err == nil {
		x.Put(items, looks)
	}
	return err
}
