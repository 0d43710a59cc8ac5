package web

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/operations"
)

const (
	// chartSpan is the most time that a chart covers, back from its job's latest work.
	chartSpan  = 2 * time.Minute
	chartLanes = 10
	// thinnestBar is in percent of the chart, since most maps take milliseconds.
	thinnestBar = 0.4
)

// swimlanes charts a job: a lane for each site, and on it a bar for each map.
type swimlanes struct {
	Job         string
	Lanes       shown[lane]
	Span, Ended string
}

type lane struct {
	operations.Site
	Bars []mapBar
	busy time.Duration
}

type mapBar struct {
	operations.Attempt
	Left, Width float64 // in percent
	Took        string
}

// chartJobs takes attempts in the order in which they began.
func chartJobs(attempts []operations.Attempt, now time.Time) (charts []swimlanes) {
	byJob := map[string][]operations.Attempt{}
	for _, a := range attempts {
		a.Ended = cmp.Or(a.Ended, now)
		byJob[a.Job] = append(byJob[a.Job], a)
	}
	for _, job := range slices.Sorted(maps.Keys(byJob)) {
		charts = append(charts, chartJob(byJob[job], now))
	}
	return charts
}

// chartJob puts the hub first, then the sites that took the longest.
func chartJob(attempts []operations.Attempt, now time.Time) swimlanes {
	end := slices.MaxFunc(attempts, func(a, b operations.Attempt) int { return a.Ended.Compare(b.Ended) }).Ended
	attempts = slices.DeleteFunc(attempts, func(a operations.Attempt) bool { return end.Sub(a.Ended) > chartSpan })
	span := min(max(end.Sub(attempts[0].Began), time.Millisecond), chartSpan)
	position := func(t time.Time) float64 { return max(100-100*float64(end.Sub(t))/float64(span), 0) }

	bySite := map[operations.Site]lane{}
	for _, a := range attempts {
		left := min(position(a.Began), 100-thinnestBar)
		took, l := a.Ended.Sub(a.Began), bySite[a.Site]
		bySite[a.Site] = lane{a.Site, append(l.Bars, mapBar{a, left, max(position(a.Ended)-left, thinnestBar), lasting(took)}), l.busy + took}
	}
	lanes := slices.SortedFunc(maps.Values(bySite), func(a, b lane) int {
		if (a.Phone == "") != (b.Phone == "") {
			return cmp.Compare(a.Phone, b.Phone)
		}
		return cmp.Or(cmp.Compare(b.busy, a.busy), cmp.Compare(a.Phone, b.Phone))
	})
	return swimlanes{attempts[0].Job, first(lanes, chartLanes), lasting(span), ago(now.Sub(end))}
}
