package web

import (
	"net/url"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/indexer"
	"hyraxtube/internal/media"
)

func TestBarsCountEverythingAndOnlyNarrow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := indexer.Histogram{
			// Madrid's clocks go back within the hour.
			Start:  time.Date(2026, 10, 25, 0, 30, 0, 0, time.UTC),
			Step:   time.Duration(rapid.IntRange(1, 3600).Draw(t, "step")) * time.Second,
			Counts: rapid.SliceOfN(rapid.IntRange(0, 5000), 2, 100).Draw(t, "counts"),
		}
		from := h.Start.Add(h.Step / 2).Truncate(time.Second)
		to := from.Add(h.Step * time.Duration(len(h.Counts)-1))
		q := search{event: media.Event{Zone: "Europe/Madrid"}}
		q = q.with("from", q.stamp(from), "to", q.stamp(to), "cursor", "c", "q", "goal")

		bars := newTimeline(h, q, testClock).Bars
		uncounted, edge := 0, from
		for _, n := range h.Counts {
			uncounted += n
		}
		for _, b := range bars {
			link, err := url.Parse(b.URL)
			if err != nil {
				t.Fatal(err)
			}
			next := search{q.event, link.Query()}
			if !next.time("from").Equal(edge) || next.values.Has("cursor") || !next.values.Has("q") || b.Height > 100 {
				t.Fatalf("after %v comes %+v", edge, b)
			}
			uncounted, edge = uncounted-b.Count, next.time("to")
		}
		if len(bars) > maxBars || uncounted != 0 || !edge.Equal(to) {
			t.Fatalf("%d bars miss %d items, and end at %v, not %v", len(bars), uncounted, edge, to)
		}
	})
}
