package replicator

import (
	"context"
	"log/slog"
	"time"

	"hyraxtube/internal/media"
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

// wake is for when an item that some phones hold has become wanted.
func (r *Replicator) wake(holders []media.PhoneID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wakers := []chan struct{}{r.newlyWanted}
	for _, phone := range holders {
		wakers = append(wakers, r.wakers[phone])
	}
	for _, woken := range wakers {
		select {
		case woken <- struct{}{}:
		default: // it is about to look anyway, or the phone is away
		}
	}
}

// collectOnce tries each item that is due, and reports whether all went well.
func (r *Replicator) collectOnce(ctx context.Context, phone media.PhoneID) bool {
	items, err := r.catalog.ItemsToCollect(ctx, phone)
	if err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "listing a phone's wanted items failed", "phone", phone, "err", err)
	}
	ok := err == nil
	for _, it := range items {
		select {
		case r.copying <- struct{}{}:
			ok = r.try(ctx, it.ID) && ok
			<-r.copying
		case <-ctx.Done():
			return false
		}
	}
	return ok
}
