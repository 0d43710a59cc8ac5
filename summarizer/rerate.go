package summarizer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// Outcome is what became of an item that was rated again.
type Outcome string

// The outcomes.
const (
	Changed   Outcome = "changed"
	Unchanged Outcome = "unchanged"
	Failed    Outcome = "failed"  // it keeps the rating that it had
	Deleted   Outcome = "deleted" // while the job ran
)

// Verdict is the result of rating one item again.
type Verdict struct {
	Item    *media.Item // as it was when the job began
	Outcome Outcome
	Rating  media.Rating // the one that it has now, or would but for a dry run
	Cause   string       // why it Failed
}

// Rerate rates the archive's items again and, unless it is a dry run, records
// their ratings as they come. The verdicts are in the order of the items. With
// an error, they are those that were reached before it.
func (a *Archive) Rerate(ctx context.Context, engine Engine, dryRun bool) ([]Verdict, error) {
	if len(a.Items) == 0 {
		return nil, nil
	}
	r := rerating{catalog: a.catalog, dryRun: dryRun, waiting: make(map[media.ItemID]*media.Item, len(a.Items))}
	entries := make([]entry, len(a.Items))
	for i, it := range a.Items {
		entries[i], r.waiting[it.ID] = entryOf(it), &a.Items[i]
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	reduced := make(chan entry, resultsPerWrite)
	var runErr, err error
	go func() {
		defer close(reduced)
		runErr = engine(running, entries, reduced)
	}()
	// Work that has been done is recorded even after an interrupt.
	ctx = context.WithoutCancel(ctx)
	for first := range reduced {
		if err != nil {
			continue // the engine is stopping
		}
		if err = r.take(ctx, withWaiting([]entry{first}, reduced)); err != nil {
			stop()
		}
	}
	if err == nil {
		err = runErr
	}
	if err == nil {
		err = r.take(ctx, r.unanswered())
	}
	slices.SortFunc(r.verdicts, func(a, b Verdict) int { return strings.Compare(string(a.Item.ID), string(b.Item.ID)) })
	return r.verdicts, err
}

// rerating is a Rerate in progress.
type rerating struct {
	catalog  *catalog.Catalog
	dryRun   bool
	waiting  map[media.ItemID]*media.Item
	verdicts []Verdict
}

// errDryRun rolls a write back, so that a dry run differs in nothing else.
var errDryRun = errors.New("dry run")

// take records reduced entries in one write.
func (r *rerating) take(ctx context.Context, entries []entry) error {
	var verdicts []Verdict
	err := r.catalog.Write(ctx, func(tx *catalog.Tx) (err error) {
		for _, e := range entries {
			v := Verdict{Item: r.waiting[e.ID]}
			if v.Item == nil {
				return fmt.Errorf("the job's output has a result for %s that was not asked for", e.ID)
			}
			delete(r.waiting, e.ID)
			v.Outcome, err = record(ctx, tx, e.ID, func(now media.Item) media.Rating {
				v.Rating = settle(v.Item.Rating, now.Rating, e)
				return v.Rating
			})
			if err != nil {
				return err
			}
			// The map of a deleted item fails if its file went first, which is no fault.
			if e.Failure != "" && v.Outcome != Deleted {
				v.Outcome, v.Cause = Failed, e.Failure
			}
			verdicts = append(verdicts, v)
		}
		if r.dryRun {
			return errDryRun
		}
		return nil
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	r.verdicts = append(r.verdicts, verdicts...)
	return nil
}

// settle returns the rating of an item that had one when the job began, has
// another or the same now, and has been reduced to e.
func settle(had, has media.Rating, e entry) media.Rating {
	switch {
	case e.Failure != "":
		return has
	case has.Equal(had):
		return jobs.Prevailing(has, e.Rating)
	default: // the hub has rated it since, perhaps from a log that the job did not see
		return jobs.Prevailing(e.Rating, has)
	}
}

// unanswered fails the items that the engine finished without.
func (r *rerating) unanswered() (entries []entry) {
	for id := range r.waiting {
		entries = append(entries, entry{ID: id, Failure: "its task failed on every attempt; the job's logs say why"})
	}
	return entries
}
