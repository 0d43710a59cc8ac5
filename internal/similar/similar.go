// Package similar finds the items that look or sound like an example, and the
// bursts and near-duplicates among one guest's. It holds the summaries that this
// takes in memory, where they follow the catalog.
package similar

import (
	"context"
	"log/slog"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/watch"
)

// loadBatch bounds the summaries that are read at once.
const loadBatch = 512

// Index is the Store of a catalog's items.
type Index struct {
	Store
	catalog *catalog.Catalog
	shown   watch.Value[int64] // the latest change that it holds; 0 until it has loaded
}

// New returns an index that is empty until it is Run, so that a hub with a
// million items does not wait for it to start.
func New(c *catalog.Catalog) *Index { return &Index{catalog: c} }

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
	x.catalog.Follow(ctx, head, func(items []media.Item, through int64) error {
		err := x.refresh(ctx, items)
		if err == nil {
			x.shown.Set(through)
		}
		return err
	})
}

// Await returns once the index holds every change committed before the call.
func (x *Index) Await(ctx context.Context) error { return x.catalog.Await(ctx, &x.shown) }

// Like returns the items that are most like an example, among those that the
// caller may see. The example is given as its summary by a job.
func (x *Index) Like(ctx context.Context, caller access.Caller, q Query, job string, summary []byte) ([]Match, error) {
	if err := x.Await(ctx); err != nil {
		return nil, err
	}
	example, err := look.Parse(summary)
	if err != nil {
		return nil, err
	}
	return x.LookingLike(caller, q, example), nil
}

func (x *Index) load(ctx context.Context) error {
	for _, job := range []string{jobs.Look} {
		for after := int64(0); ; {
			summaries, err := x.catalog.SummariesSince(ctx, job, after, loadBatch)
			if err != nil {
				return err
			} else if len(summaries) == 0 {
				break
			}
			ids, byItem := make([]media.ItemID, len(summaries)), make(map[media.ItemID][]byte, len(summaries))
			for i, s := range summaries {
				ids[i], byItem[s.Item], after = s.Item, s.Data, s.Seq
			}
			items, err := x.catalog.Items(ctx, ids)
			if err != nil {
				return err
			}
			x.Put(job, items, byItem)
		}
	}
	return nil
}

func (x *Index) refresh(ctx context.Context, items []media.Item) error {
	ids := make([]media.ItemID, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	for _, job := range []string{jobs.Look} {
		byItem, err := x.catalog.Summaries(ctx, job, ids)
		if err != nil {
			return err
		}
		x.Put(job, items, byItem)
	}
	return nil
}
