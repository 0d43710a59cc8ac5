package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

const (
	resultsPerWrite = 256
	outagePause     = 5 * time.Second
)

// reduce records the given results, and those that are waiting, in one write.
func (s *Summarizer) reduce(ctx context.Context, results ...result) error {
	results = slices.DeleteFunc(withWaiting(results, s.results), func(r result) bool {
		if r.err == nil {
			delete(s.failed, r.task)
			return false
		}
		if errors.Is(r.err, storage.ErrDown) { // no fault of the task's, and the rack has said so
			s.failed[r.task] = setback{until: time.Now().Add(outagePause)}
			return true
		}
		s.failed[r.task] = s.failed[r.task].again(time.Now())
		slog.WarnContext(ctx, "a map failed; it will be tried again", "item", r.task.Item, "err", r.err)
		return true
	})
	if len(results) == 0 {
		return nil
	}
	return s.catalog.Write(ctx, func(tx *catalog.Tx) error {
		for _, r := range results {
			if err := errors.Join(tx.RemoveTask(ctx, r.task), rate(ctx, tx, r)); err != nil {
				return err
			}
		}
		return nil
	})
}

// withWaiting appends what a channel holds now, for its only receiver.
func withWaiting[T any](batch []T, more <-chan T) []T {
	for range len(more) {
		batch = append(batch, <-more)
	}
	return batch
}

// rate gives an item the rating that follows from a result.
func rate(ctx context.Context, tx *catalog.Tx, r result) error {
	if r.output == nil {
		return nil
	}
	_, err := record(ctx, tx, r.task.Item, func(it media.Item) media.Rating {
		rating, err := jobs.ReduceQuality(it, r.output)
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
	return Changed, tx.Save(ctx, &it)
}

// setback is the record of a task that has failed. The pause before it is
// tried again doubles, so that a file that always fails costs little.
type setback struct {
	pause time.Duration
	until time.Time
}

func (b setback) again(now time.Time) setback {
	pause := min(max(2*b.pause, time.Second), 30*time.Minute)
	return setback{pause: pause, until: now.Add(pause)}
}

// due leaves out the tasks that are pausing after a failure.
func (s *Summarizer) due(tasks []catalog.Task, now time.Time) []catalog.Task {
	return slices.DeleteFunc(tasks, func(t catalog.Task) bool { return now.Before(s.failed[t].until) })
}
