package replicator

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

const (
	// The scrub's place is kept as a follower's is, but is an item's Number.
	scrubber = "scrub"
	// scrubRest comes before each stint of the scrub, and scrubStint is how long
	// one lasts at most before its place is saved.
	scrubRest  = 10 * time.Second
	scrubStint = 10 * time.Minute
	// longestIdle is the most that a hub which nobody uses waits between rounds.
	longestIdle = 7 * 24 * time.Hour
	// openingCost is the least that a file counts for, so that the scrub of many
	// small ones is as gentle.
	openingCost = 128 << 10
)

// scrub checks every server copy in turn, over and over, until ctx ends.
func (r *Replicator) scrub(ctx context.Context) {
	rest := min(scrubRest, r.stay())
	if r.policy.ScrubRate == 0 || watch.Sleep(ctx, rest) != nil {
		return
	}
	var ended time.Time // the last round, unless one is under way
	every(ctx, rest, "scrubbing the server rack", slog.LevelWarn, func(ctx context.Context) error {
		// It waits for half as long as the hub had been idle, so use ends the wait.
		if !ended.IsZero() && time.Since(ended) < min(ended.Sub(*r.stirred.Load())/2, longestIdle) {
			return nil
		}
		round, err := r.scrubOn(ctx)
		if ended = (time.Time{}); round {
			ended = time.Now()
		}
		return err
	})
}

// scrubOn carries on from where the scrub had got to, for a stint, and reports
// whether it reached the end of the rack.
func (r *Replicator) scrubOn(ctx context.Context) (round bool, err error) {
	from, err := r.Catalog.Cursor(ctx, scrubber)
	after := from
	for end := time.Now().Add(scrubStint); err == nil && time.Now().Before(end); {
		var next []media.Item
		if next, err = r.Catalog.ItemsOnServer(ctx, after, 1); err != nil {
			break
		} else if len(next) == 0 {
			after, round = 0, true
			break
		}
		if err = r.scrubOne(ctx, next[0]); err == nil {
			after = next[0].Number
			_ = watch.Sleep(ctx, time.Duration(float64(max(next[0].Size, openingCost))/float64(r.policy.ScrubRate)*float64(time.Second))) // the loop ends with ctx
		}
	}
	if after == from {
		return round, err
	}
	return round, errors.Join(err, r.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SetCursor(ctx, scrubber, after) }))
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
