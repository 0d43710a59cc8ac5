package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"hyraxtube/internal/media"
	"hyraxtube/summarizer"
)

// writeVerdicts writes nothing that depends on the engine, so two runs can be compared with diff.
func writeVerdicts(w io.Writer, verdicts []summarizer.Verdict) error {
	for _, v := range verdicts {
		r := report{
			{"id", v.Item.ID}, {"event", v.Item.Event}, {"name", v.Item.Name}, {"outcome", v.Outcome},
			{"quality", known(v.Rating.Rated(), v.Rating.Quality)}, {"quality_source", known(v.Rating.Rated(), v.Rating.Source)},
			{"curve", curve(v.Rating)}, {"error", known(v.Cause != "", v.Cause)},
		}
		if err := r.writeJSON(w); err != nil {
			return err
		}
	}
	return nil
}

func curve(r media.Rating) (qualities []any) {
	for _, q := range r.Curve {
		qualities = append(qualities, known(q != media.Unmeasured, q))
	}
	return qualities
}

// writeSummary says what a run did, and returns the number of items that failed.
func writeSummary(w io.Writer, archive *summarizer.Archive, verdicts []summarizer.Verdict, dryRun bool) (failed int) {
	count, byCause := map[summarizer.Outcome]int{}, map[string][]*media.Item{}
	for _, v := range verdicts {
		if count[v.Outcome]++; v.Outcome == summarizer.Failed {
			byCause[v.Cause] = append(byCause[v.Cause], v.Item)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		fmt.Fprintf(w, "Failed: %s\n", plain(cause))
		for _, it := range byCause[cause] {
			fmt.Fprintf(w, "  %s  %s\n", it.ID, plain(it.Name))
		}
	}

	changed, unchanged, failed := count[summarizer.Changed], count[summarizer.Unchanged], count[summarizer.Failed]
	fmt.Fprintf(w, "Rated %s: %d changed, %d unchanged. %d failed.\n", english.Plural(changed+unchanged, "item", ""), changed, unchanged, failed)
	for _, out := range []struct {
		n   int
		why string
	}{
		{archive.OnPhones, "that only a phone holds"},
		{archive.Sounds, "of sound, which is not rated"},
		{count[summarizer.Deleted], "deleted while the job ran"},
	} {
		if out.n > 0 {
			fmt.Fprintf(w, "Left out %s %s.\n", english.Plural(out.n, "item", ""), out.why)
		}
	}
	if dryRun {
		fmt.Fprintln(w, "This was a dry run: nothing was recorded.")
	}
	return failed
}
