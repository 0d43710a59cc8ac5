// Package indexer keeps the search index: in memory, where it follows the
// catalog's change log, and on the server rack as Parquet, where it starts from.
package indexer

import (
	"context"
	"fmt"
	"sync"

	"hyraxtube/indexer/engine"
	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/watch"
)

// Package engine defines the terms of a search.
type (
	// Query asks for some of an event's items.
	Query = engine.Query
	// Sort is an order of results.
	Sort = engine.Sort
	// Page is one stretch of a query's matches.
	Page = engine.Page
	// Histogram counts a query's matches by their start.
	Histogram = engine.Histogram
)

// The orders of results.
const (
	ByTime     = engine.ByTime
	ByQuality  = engine.ByQuality
	ByDistance = engine.ByDistance
)

// Index is the search index of every event.
type Index struct {
	catalog *catalog.Catalog
	rack    storage.Rack
	engine  *engine.Engine

	saving  sync.Mutex              // held for a whole Save; guards unsound and written
	unsound []catalog.Part          // those whose files are no good, until they are rewritten
	written map[catalog.Part]uint32 // the checksum of each file that this process has put

	shown watch.Value[int64] // the latest change that searches show
}

// Open loads the index. It is current when Open returns.
func Open(ctx context.Context, c *catalog.Catalog, rack storage.Rack) (*Index, error) {
	x := &Index{catalog: c, rack: rack, written: map[catalog.Part]uint32{}}
	if err := x.load(ctx); err != nil {
		return nil, fmt.Errorf("load the search index: %w", err)
	}
	// A part may already hold some of these changes. That does no harm, since
	// each puts in the item as it is now.
	head, _ := c.Head()
	for shown, _ := x.shown.Get(); shown < head; shown, _ = x.shown.Get() {
		items, through, err := c.Changes(ctx, shown)
		if err != nil {
			return nil, fmt.Errorf("bring the search index up to date: %w", err)
		}
		x.apply(items, through)
	}
	return x, nil
}

// Run keeps the index current until ctx ends.
func (x *Index) Run(ctx context.Context) {
	shown, _ := x.shown.Get()
	x.catalog.Follow(ctx, shown, func(items []media.Item, through int64) error {
		x.apply(items, through)
		return nil
	})
}

func (x *Index) apply(items []media.Item, through int64) {
	x.engine.Put(items...)
	x.shown.Set(through)
}

// Await returns once searches show every change committed before the call.
func (x *Index) Await(ctx context.Context) error { return x.catalog.Await(ctx, &x.shown) }

// Search returns a page of the matches that the caller may see.
func (x *Index) Search(caller access.Caller, q Query) (Page, error) {
	return x.engine.Search(caller, q)
}
