// Package replicator makes the server rack hold what the catalog says that it
// should: it collects wanted items from their phones, and erases deleted ones.
package replicator

import (
	"context"
	"fmt"
	"sync"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/transfer"
)

const (
	follower = "replicator"
	// maxCopies bounds the phones that send background copies at once.
	maxCopies = 4
)

// Replicator follows the change log.
type Replicator struct {
	catalog        *catalog.Catalog
	rack, previews storage.Rack
	transfers      *transfer.Transfers
	cursor         int64
	copying        chan struct{} // holds a token for each copy being made

	mu     sync.Mutex                      // guards wakers
	wakers map[media.PhoneID]chan struct{} // of the phones that Collect is running for
}

// New returns a replicator that carries on from where the last one stopped.
func New(ctx context.Context, c *catalog.Catalog, rack, previews storage.Rack, t *transfer.Transfers) (*Replicator, error) {
	cursor, err := c.Cursor(ctx, follower)
	return &Replicator{
		catalog: c, rack: rack, previews: previews, transfers: t, cursor: cursor,
		copying: make(chan struct{}, maxCopies), wakers: map[media.PhoneID]chan struct{}{},
	}, err
}

// Run acts on each change to an item until ctx ends.
func (r *Replicator) Run(ctx context.Context) {
	saved := r.cursor
	r.catalog.Follow(ctx, saved, func(items []media.Item, through int64) error {
		for _, it := range items {
			if err := r.react(ctx, it); err != nil {
				return fmt.Errorf("item %s: %w", it.ID, err)
			}
		}
		// Reacting twice does no harm, so the cursor is not worth a sync each time.
		if through-saved < 1000 {
			return nil
		}
		saved = through
		return r.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SetCursor(ctx, follower, through) })
	})
}

func (r *Replicator) react(ctx context.Context, it media.Item) error {
	switch {
	case it.State != media.Live:
		return r.erase(ctx, it)
	case !it.NeedsServerCopy():
	case r.wake(it.Phone):
	case r.transfers.Whole(it.ID):
		// Its phone has left, but all of it passed through before that.
		r.try(ctx, it)
	}
	return nil
}

// erase removes every file of an item that is gone.
func (r *Replicator) erase(ctx context.Context, it media.Item) error {
	r.transfers.Forget(it.ID)
	if err := storage.RemoveItem(ctx, r.rack, it); err != nil {
		return err
	}
	// The preview is the file's, and the owner may have sent that again.
	if latest, err := r.catalog.ItemWith(ctx, it.Owner, it.Digest); err != nil || latest.State == media.Live {
		return err
	}
	return r.previews.Remove(ctx, storage.PreviewKey(it.Owner, it.Digest))
}
