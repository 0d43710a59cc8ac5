package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

const resultsPerWrite = 256

// reduce records the given results, and those that are waiting, in one write.
func (s *Summarizer) reduce(ctx context.Context, results ...result) error {
	results = withWaiting(results, s.results)
	var err error
	if slices.ContainsFunc(results, func(r result) bool { return r.rating != nil || r.last }) {
		err = s.catalog.WriteSoon(ctx, func(tx *catalog.Tx) error {
			for _, r := range results {
				if err := errors.Join(applyRating(ctx, tx, r), keep(ctx, tx, r)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for _, r := range results {
		if s.note(ctx, r); err != nil {
			delete(s.begun[r.site], r.task) // it starts again
		}
	}
	return err
}

// keep saves a result's summaries, and removes its task if that is done.
func keep(ctx context.Context, tx *catalog.Tx, r result) error {
	if r.last && r.err == nil {
		if err := tx.RemoveTask(ctx, r.task); err != nil {
			return err
		}
	}
	if len(r.summaries) == 0 {
		return nil
	}
	it, err := tx.Item(ctx, r.task.Item)
	if errors.Is(err, media.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return tx.SaveSummaries(ctx, it, r.summaries)
}

// withWaiting appends what a channel holds now, for its only receiver.
func withWaiting[T any](batch []T, more <-chan T) []T {
	for range len(more) {
		batch = append(batch, <-more)
	}
	return batch
}

// applyRating gives an item the rating that follows from a result.
func applyRating(ctx context.Context, tx *catalog.Tx, r result) error {
	if r.rating == nil || r.err != nil {
		return nil //nolint:nilerr // note sees to the failure of a map
	}
	_, err := record(ctx, tx, r.task.Item, func(it media.Item) media.Rating {
		rating, err := jobs.ReduceQuality(it, r.rating)
		if err != nil {
			slog.WarnContext(ctx, "ignoring a map's result", "item", it.ID, "phone", it.Phone, "err", err)
		}
		return rating
	})
	return err
}

// record saves the rating that decide gives to an item as it is now, so that
// nothing done to the item while its map ran is undone.
func record(ctx context.Context, tx *catalog.Tx, id media.ItemID, decide func(media.Item) media.Rating) (Outcome, error) {
	it, err := tx.Item(ctx, id)
	if errors.Is(err, media.ErrNotFound) {
		return Deleted, nil
	} else if err != nil {
		return Failed, err
	}
	rating := decide(it)
	if rating.Equal(it.Rating) {
		return Unchanged, nil
	}
	it.Rating = rating
	return Changed, tx.SaveRating(ctx, &it)
}
