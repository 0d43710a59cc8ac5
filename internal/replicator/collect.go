package replicator

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// After a copy fails, its phone is left alone for a while that grows.
const (
	firstPause = time.Second
	lastPause  = time.Minute
)

// Collect copies a phone's wanted items to the server rack, one at a time and
// the best first, for as long as ctx and the phone's call last.
func (r *Replicator) Collect(ctx context.Context, phone media.PhoneID) {
	woken := make(chan struct{}, 1)
	r.mu.Lock()
	r.wakers[phone] = woken
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.wakers, phone)
	}()

	for pause := firstPause; ; {
		var retry <-chan time.Time
		if r.collectOnce(ctx, phone) {
			pause = firstPause
		} else {
			retry, pause = time.After(pause), min(2*pause, lastPause)
		}
		select {
		case <-woken:
		case <-retry:
		case <-ctx.Done():
			return
		}
	}
}

// wake has a phone's Collect look again, and reports whether the phone is here.
func (r *Replicator) wake(phone media.PhoneID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	woken, here := r.wakers[phone]
	select {
	case woken <- struct{}{}:
	default:
	}
	return here
}

// collectOnce tries each item that is due, and reports whether all went well.
func (r *Replicator) collectOnce(ctx context.Context, phone media.PhoneID) bool {
	items, err := r.catalog.ItemsToCollect(ctx, phone)
	ok := err == nil
	for _, it := range items {
		select {
		case r.copying <- struct{}{}:
			ok = r.try(ctx, it) && ok
			<-r.copying
		case <-ctx.Done():
			return false
		}
	}
	return ok
}

// try makes an item's server copy, and reports whether it is no longer due.
func (r *Replicator) try(ctx context.Context, it media.Item) bool {
	err := r.copy(ctx, it.ID)
	if err == nil || errors.Is(err, media.ErrNotFound) {
		return true
	}
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "copying to the server rack failed", "item", it.ID, "err", err)
	}
	return false
}

func (r *Replicator) copy(ctx context.Context, id media.ItemID) error {
	// Its owner may have changed their mind while it waited its turn.
	it, err := r.catalog.Item(ctx, id)
	if err != nil || !it.NeedsServerCopy() {
		return err
	}
	content, err := r.transfers.FromPhone(ctx, it)
	if err != nil {
		return err
	}
	defer content.Close()
	key := storage.OriginalKey(it)
	if err := r.rack.Put(ctx, key, content); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // the bytes are here, whether or not the phone still is
	err = r.catalog.Write(ctx, func(tx *catalog.Tx) error {
		it, err := tx.Item(ctx, id)
		if err != nil {
			return err
		}
		if it.OnServer = true; !it.Rating.Rated() { // the hub may manage what its phone could not
			if err := tx.AddTask(ctx, catalog.Hub, id); err != nil {
				return err
			}
		}
		return tx.Save(ctx, &it)
	})
	if errors.Is(err, media.ErrNotFound) {
		return r.rack.Remove(ctx, key) // it went, and was erased, while it was being copied
	} else if err != nil {
		return err
	}
	r.transfers.Release(id)
	slog.InfoContext(ctx, "copied to the server rack", "item", id, "size", it.Size)
	return nil
}
