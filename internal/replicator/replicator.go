// Package replicator makes the server rack hold what the catalog says that it
// should. It collects wanted items from their phones into the cache, stores
// those that are whole there, and erases those that are gone.
package replicator

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/transfer"
	"hyraxtube/internal/watch"
)

const (
	follower = "replicator"
	// Reacting to a change twice does no harm, so the cursor is saved, which
	// costs a sync, only after this many.
	changesPerSave = 1000
	// maxCopies bounds the phones that send background copies at once, and the
	// copies that are stored from the cache at once.
	maxCopies = 4
)

// Replicator follows the change log.
type Replicator struct {
	catalog        *catalog.Catalog
	rack, previews storage.Rack
	transfers      *transfer.Transfers
	cursor         int64
	followed       watch.Value[int64] // the latest change that has been acted on
	copying        chan struct{}      // holds a token for each copy being collected
	items          storage.Locks      // an item's is held to store or erase it, so that the two never cross
	newlyWanted    chan struct{}      // holds a token when the cache is worth another look

	mu      sync.Mutex                          // guards what follows
	storing map[media.ItemID]context.CancelFunc // cuts short the wait for the rack
	wakers  map[media.PhoneID]chan struct{}     // of the phones that Collect is running for
}

// New returns a replicator that carries on from where the last one stopped.
func New(ctx context.Context, c *catalog.Catalog, rack, previews storage.Rack, t *transfer.Transfers) (*Replicator, error) {
	cursor, err := c.Cursor(ctx, follower)
	return &Replicator{
		catalog: c, rack: rack, previews: previews, transfers: t, cursor: cursor,
		copying: make(chan struct{}, maxCopies), newlyWanted: make(chan struct{}, 1),
		storing: map[media.ItemID]context.CancelFunc{}, wakers: map[media.PhoneID]chan struct{}{},
	}, err
}

// Run acts on each change to an item until ctx ends.
func (r *Replicator) Run(ctx context.Context) {
	var storer sync.WaitGroup
	defer storer.Wait()
	storer.Go(func() { r.storeWhole(ctx) })

	// An item that cannot be erased holds up no other. It is tried again with
	// each batch and, since it keeps the cursor from being saved, at each start.
	unerased := map[media.ItemID]media.Item{}
	r.catalog.Follow(ctx, r.cursor, func(items []media.Item, through int64) error {
		for _, it := range unerased {
			if r.erase(ctx, it) == nil {
				delete(unerased, it.ID)
			}
		}
		for _, it := range items {
			if it.NeedsServerCopy() {
				r.wake(it.Holders())
			}
			if it.State == media.Live {
				continue
			}
			if err := r.erase(ctx, it); err != nil && ctx.Err() == nil {
				slog.ErrorContext(ctx, "erasing an item's files failed; it will be tried again", "item", it.ID, "err", err)
				unerased[it.ID] = it
			}
		}
		r.followed.Set(through)
		if len(unerased) > 0 || through-r.cursor < changesPerSave || ctx.Err() != nil {
			return ctx.Err()
		}
		r.cursor = through
		return r.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SetCursor(ctx, follower, through) })
	})
}

// Await returns once each item that was gone before the call has been erased,
// or has failed to be.
func (r *Replicator) Await(ctx context.Context) error { return r.catalog.Await(ctx, &r.followed) }

// erase removes every file of an item that is gone.
func (r *Replicator) erase(ctx context.Context, it media.Item) error {
	r.interrupt(it.ID)
	defer r.items.Lock(string(it.ID))()
	// The file may have come back since: as this item if that was only lost, or
	// as a new one, which has the same preview.
	latest, err := r.catalog.ItemWith(ctx, it.Owner, it.Digest)
	back := latest.State == media.Live
	if errors.Is(err, media.ErrNotFound) { // its event was deleted
		err = nil
	}
	if err != nil || back && latest.ID == it.ID {
		return err
	}
	r.transfers.Forget(it.ID)
	if err := storage.RemoveItem(ctx, r.rack, it); err != nil || back {
		return err
	}
	return errors.Join(r.previews.Remove(ctx, storage.PreviewKey(it.Owner, it.Digest)),
		r.previews.Remove(ctx, storage.CheckedPreviewKey(it.Owner, it.Digest)))
}
