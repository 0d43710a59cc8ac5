package replicator

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const (
	// The scrub's place is kept as a follower's is, but is an item's Number.
	scrubber = "scrub"
	// scrubRest comes before each stint of the scrub, and scrubStint is how long
	// one lasts at most before its place is saved.
	scrubRest  = 30 * time.Second
	scrubStint = 10 * time.Minute
	// openingCost is the least that a file counts for, so that the scrub of many
	// small ones is as gentle.
	openingCost = 128 << 10
)

// serverRead hears that an item's server copy was opened, or could not be read.
func (r *Replicator) serverRead(id media.ItemID, failed bool) {
	if r.interest.use(id); failed {
		r.health.doubt(id)
	}
}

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

// scrub checks every server copy in turn, over and over, until ctx ends.
func (r *Replicator) scrub(ctx context.Context) {
	rest := min(scrubRest, r.stay())
	if r.policy.ScrubRate > 0 && sleep(ctx, rest) {
		every(ctx, rest, "scrubbing the server rack", slog.LevelWarn, r.scrubOn)
	}
}

// scrubOn carries on from where the scrub had got to, for a stint or to the end of the rack.
func (r *Replicator) scrubOn(ctx context.Context) error {
	from, err := r.Catalog.Cursor(ctx, scrubber)
	after := from
	for end := time.Now().Add(scrubStint); err == nil && time.Now().Before(end); {
		var next []media.Item
		if next, err = r.Catalog.ItemsOnServer(ctx, after, 1); err != nil {
			break
		} else if len(next) == 0 {
			after = 0
			break
		}
		if err = r.scrubOne(ctx, next[0]); err == nil {
			after = next[0].Number
			sleep(ctx, time.Duration(float64(max(next[0].Size, openingCost))/float64(r.policy.ScrubRate)*float64(time.Second)))
		}
	}
	if after == from {
		return err
	}
	return errors.Join(err, r.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SetCursor(ctx, scrubber, after) }))
}

func (r *Replicator) scrubOne(ctx context.Context, it media.Item) error {
	fault, err := r.Check(ctx, it)
	if err != nil {
		return err
	}
	if r.counts.scrubbed.Add(it.Size); fault != nil {
		return r.examine(ctx, it.ID) // it may only have been evicted or erased meanwhile
	}
	r.health.clear(it.ID)
	return nil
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
