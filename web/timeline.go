package web

import (
	"encoding/json"
	"slices"
	"time"

	"hyraxtube/indexer"
)

// maxBars keeps each bar wide enough for a finger on a phone.
const maxBars = 24

// timeline shows when a search's matches were shot.
type timeline struct {
	Bars        []bar
	First, Last string
}

// bar is a stretch of time, and a link that narrows the search to it.
type bar struct {
	Span, URL string
	Count     int
	Height    int // in percent of the tallest
	Moments   []moment
	from, to  time.Time
}

// newTimeline merges a histogram's bins into bars. It has none if there is
// nothing to choose between.
func newTimeline(h indexer.Histogram, q search, c clock) (t timeline) {
	if len(h.Counts) < 2 {
		return t
	}
	q = q.fixed(c.now)
	from, to := q.time("from"), q.time("to")
	start, tallest := h.Start, 1
	for bins := range slices.Chunk(h.Counts, (len(h.Counts)+maxBars-1)/maxBars) {
		end, count := start, 0
		for _, n := range bins {
			end, count = end.Add(h.Step), count+n
		}
		// A bar that straddles an end of the search must not widen it.
		low, high := inside(from, start, end, start), inside(to, start, end, end)
		t.Bars = append(t.Bars, bar{Span: c.span(low, high), URL: q.link("from", q.stamp(low), "to", q.stamp(high)), Count: count, from: start, to: end})
		start, tallest = end, max(tallest, count)
	}
	for i := range t.Bars {
		const least = 6 // so that a single item still shows beside thousands
		t.Bars[i].Height = least + (100-least)*t.Bars[i].Count/tallest
	}
	label := c.brief
	if h.Step >= 24*time.Hour {
		label = c.day
	}
	t.First, t.Last = label(h.Start), label(start)
	return t
}

// mark gives each bar the moments that begin in it.
func (t timeline) mark(moments []moment) {
	for _, m := range moments {
		if i := slices.IndexFunc(t.Bars, func(b bar) bool { return m.Start.Before(b.to) && m.End.After(b.from) }); i >= 0 {
			t.Bars[i].Moments = append(t.Bars[i].Moments, m)
		}
	}
}

// activity is what the script's timeline needs: the whole event, and the stretch
// of it that the search asks for. Times are Unix milliseconds.
type activity struct {
	Start  int64 `json:"start"`
	Step   int64 `json:"step"`
	Counts []int `json:"counts,omitempty"`
	From   int64 `json:"from,omitempty"`
	To     int64 `json:"to,omitempty"`
}

func newActivity(h indexer.Histogram, q search, now time.Time) activity {
	millis := func(name string) int64 {
		if t := q.fixed(now).time(name); !t.IsZero() {
			return t.UnixMilli()
		}
		return 0
	}
	return activity{h.Start.UnixMilli(), h.Step.Milliseconds(), h.Counts, millis("from"), millis("to")}
}

func (a activity) JSON() (string, error) {
	text, err := json.Marshal(a)
	return string(text), err
}

// inside returns t if it is from start to end, and otherwise the fallback.
func inside(t, start, end, fallback time.Time) time.Time {
	if t.IsZero() || t.Before(start) || t.After(end) {
		return fallback
	}
	return t
}
