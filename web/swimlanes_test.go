package web

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/operations"
)

func TestEveryBarIsVisibleAndInsideItsChart(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	rapid.Check(t, func(t *rapid.T) {
		attempts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) (a operations.Attempt) {
			a.Job, a.Phone = "quality", rapid.SampledFrom([]media.PhoneID{"", "a", "b"}).Draw(t, "site")
			age := rapid.Int64Range(0, int64(time.Hour)).Draw(t, "age")
			if a.Began = now.Add(-time.Duration(age)); rapid.Bool().Draw(t, "ended") {
				a.Ended = a.Began.Add(time.Duration(rapid.Int64Range(0, age).Draw(t, "took")))
			}
			return a
		}), 1, 20).Draw(t, "attempts")
		slices.SortFunc(attempts, func(a, b operations.Attempt) int { return a.Began.Compare(b.Began) })

		latest := 0.0
		for i, lane := range chartJobs(attempts, now)[0].Lanes.Rows {
			if lane.Phone == "" && i > 0 {
				t.Fatal("the hub is not first")
			}
			for _, bar := range lane.Bars {
				if latest = max(latest, bar.Left+bar.Width); bar.Left < 0 || bar.Width < thinnestBar {
					t.Fatalf("a bar is at %v and %v wide", bar.Left, bar.Width)
				}
			}
		}
		if latest < 99.999 || latest > 100.001 {
			t.Fatalf("the bars end at %v", latest)
		}
	})
}
