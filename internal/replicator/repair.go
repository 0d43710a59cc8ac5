package replicator

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// serverRead hears that an item's server copy was opened, or could not be read.
func (r *Replicator) serverRead(id media.ItemID, failed bool) {
	r.stirred.Store(new(time.Now()))
	if r.interest.use(id); failed {
		r.Doubt(id)
	}
}

// Doubt has an item's server copy checked, and repaired if it is bad.
func (r *Replicator) Doubt(id media.ItemID) { r.health.doubt(id) }

// Unmended reports whether an item's server copy is known to be bad, and stays for want of another.
func (r *Replicator) Unmended(id media.ItemID) bool { return r.health.of(id) == stranded }

// investigate checks each copy of which a read has failed, until ctx ends.
func (r *Replicator) investigate(ctx context.Context) {
	for {
		select {
		case <-r.health.roused:
		case <-ctx.Done():
			return
		}
		for _, id := range r.health.all(suspect) {
			if err := r.examine(ctx, id); err != nil && ctx.Err() == nil {
				r.health.clear(id)
				slog.WarnContext(ctx, "checking a copy on the server rack failed", "item", id, "err", err)
			}
		}
	}
}

// examine checks an item's server copy while nothing can change it, and has a bad
// one made again. It removes no file: a good one takes its place.
func (r *Replicator) examine(ctx context.Context, id media.ItemID) error {
	checking, release := r.hold(ctx, id)
	defer release()
	it, err := r.Catalog.Item(ctx, id)
	var fault error
	if err == nil && it.OnServer {
		fault, err = r.Check(checking, it)
	}
	if fault == nil || err != nil {
		if r.health.clear(id); errors.Is(err, media.ErrNotFound) || checking.Err() != nil {
			return ctx.Err()
		}
		return err
	}
	missing := errors.Is(fault, fs.ErrNotExist)
	_, err = r.Catalog.Update(ctx, id, func(it *media.Item) error {
		// What merely cannot be read now may be all that there is later.
		if certain := missing || errors.Is(fault, chunk.ErrMismatch); it.Copies() == 1 || !certain && !r.atHand(*it) {
			return errKept
		}
		r.interest.warm(id, 2)
		it.DoubtServerCopy(!missing)
		return nil
	})
	switch {
	case err == nil:
		r.health.note(id, dropped)
		slog.WarnContext(ctx, "a copy on the server rack is bad, and will be made again", "item", id, "fault", fault)
	case errors.Is(err, errKept):
		if r.health.note(id, stranded) != stranded {
			slog.ErrorContext(ctx, "a copy on the server rack is bad, and no other is at hand; see hyraxtube verify --from", "item", id, "fault", fault)
		}
	case !errors.Is(err, media.ErrNotFound):
		return err
	}
	return nil
}
