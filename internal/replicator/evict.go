package replicator

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

var errKept = errors.New("the copy is needed after all")

// evict gives up an item's server copy if its owner's phone proves that it has
// the file. Whether or not it does, the item is no longer among the spares.
func (r *Replicator) evict(ctx context.Context, id media.ItemID) error {
	err := r.giveUp(ctx, id)
	if r.spares.strike(id); errors.Is(err, errKept) || errors.Is(err, media.ErrNotFound) {
		r.interest.use(id) // so that its phone is not asked again at once
		return ctx.Err()
	} else if err != nil {
		return err
	}
	r.counts.evicted.Add(1)
	slog.InfoContext(ctx, "evicted from the server rack", "item", id)
	// A hub that is restored from the rack must not count on the file either.
	r.Settle(ctx)
	return r.removeEvicted(ctx, id)
}

func (r *Replicator) giveUp(ctx context.Context, id media.ItemID) error {
	it, err := r.Catalog.Item(ctx, id)
	if err != nil {
		return err
	}
	witness, ok := r.stayingHolder(it)
	if !ok || it.Pinned() {
		return errKept
	}
	began := time.Now()
	if err := r.Transfers.Prove(ctx, witness, it); err != nil {
		if ctx.Err() == nil {
			r.spares.passOver(witness.ID, time.Since(began))
		}
		slog.DebugContext(ctx, "a server copy stays, as its phone did not prove its own", "item", id, "err", err)
		return errKept
	}
	defer r.Copying.Lock(string(id))()
	return r.Catalog.Write(ctx, func(tx *catalog.Tx) error { return r.recordEviction(ctx, tx, id, witness) })
}

// recordEviction decides afresh, inside the write, since the proof took time.
func (r *Replicator) recordEviction(ctx context.Context, tx *catalog.Tx, id media.ItemID, witness *fleet.Phone) error {
	it, err := tx.Item(ctx, id)
	if err != nil {
		return err
	}
	keeps, err := r.keeps(ctx, tx, it.Event)
	if err != nil {
		return err
	}
	if holder, _ := r.stayingHolder(it); holder != witness || keeps(it) {
		return errKept
	}
	it.OnServer = false
	return errors.Join(tx.AddEviction(ctx, id), tx.Save(ctx, &it))
}

// removeEvicted removes the file of a copy that the catalog has given up. If
// the item is gone its files are erased anyway, and if it is back they are needed.
func (r *Replicator) removeEvicted(ctx context.Context, id media.ItemID) error {
	removing, release := r.hold(ctx, id)
	defer release()
	it, err := r.Catalog.Item(ctx, id)
	if err == nil && !it.OnServer && !it.Damaged {
		err = r.Rack.Remove(removing, storage.OriginalKey(it))
	}
	if err != nil && !errors.Is(err, media.ErrNotFound) {
		return err
	}
	return r.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveEviction(ctx, id) })
}
