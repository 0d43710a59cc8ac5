package replicator

import (
	"context"
	"errors"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// storeWhole stores each wanted item as soon as viewers have brought all of it
// into the cache. That takes no airtime, so it waits for no turn and no phone.
func (r *Replicator) storeWhole(ctx context.Context) {
	for {
		whole, more := r.transfers.Whole()
		var stores errgroup.Group
		stores.SetLimit(maxCopies)
		for _, id := range whole {
			stores.Go(func() error {
				r.try(ctx, id)
				return nil
			})
		}
		_ = stores.Wait() // try has logged each failure
		select {
		case <-more:
		case <-r.newlyWanted:
		case <-ctx.Done():
			return
		}
	}
}

// try makes an item's server copy if it needs one, and reports whether it no longer does.
func (r *Replicator) try(ctx context.Context, id media.ItemID) bool {
	err := r.copy(ctx, id)
	if err == nil || errors.Is(err, media.ErrNotFound) {
		return true
	}
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "copying to the server rack failed", "item", id, "err", err)
	}
	return false
}

func (r *Replicator) copy(ctx context.Context, id media.ItemID) error {
	it, err := r.catalog.Item(ctx, id)
	if err != nil || !it.NeedsServerCopy() {
		return err
	}
	content, err := r.transfers.FromPhone(ctx, it, airtime.Background)
	if err != nil {
		return err
	}
	defer content.Close()
	path, err := content.FetchAll()
	if err != nil {
		return err
	}
	// The bytes are here, whether or not the phone still is.
	return r.store(context.WithoutCancel(ctx), id, path)
}

// store makes a checked file the server rack's copy of an item.
func (r *Replicator) store(ctx context.Context, id media.ItemID, path string) error {
	defer r.items.Lock(string(id))()
	importing, done := r.interruptible(ctx, id)
	defer done()
	it, err := r.catalog.Item(ctx, id)
	if err != nil || it.OnServer {
		return err
	}
	// If it goes from here on, erase is waiting for the lock to remove this.
	if err := r.rack.Import(importing, storage.OriginalKey(it), path); err != nil {
		return err
	}
	err = r.catalog.Write(ctx, func(tx *catalog.Tx) error {
		it, err := tx.Item(ctx, id)
		if err != nil {
			return err
		}
		if !it.Rating.Rated() { // the hub may manage what its phone could not
			if err := tx.AddTask(ctx, catalog.Hub, id); err != nil {
				return err
			}
		}
		it.OnServer = true
		return tx.Save(ctx, &it)
	})
	if err == nil {
		r.transfers.Release(id)
		slog.InfoContext(ctx, "copied to the server rack", "item", id, "size", it.Size)
	}
	return err
}

// interruptible returns a context that interrupt ends, until done is called.
// The caller holds the item's lock.
func (r *Replicator) interruptible(ctx context.Context, id media.ItemID) (_ context.Context, done func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, r.storing[id] = context.WithCancel(ctx)
	return ctx, func() { r.interrupt(id) }
}

// interrupt keeps a slow write of an item to the rack from holding up its erasure.
func (r *Replicator) interrupt(id media.ItemID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.storing[id]; cancel != nil {
		cancel()
		delete(r.storing, id)
	}
}
