package moment

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// level is a stretch over which the number of guests filming stays the same.
type level struct {
	Span
	guests int
	taken  bool // by a moment
}

// count returns the levels in order. The first and the last have no guests.
func count(clips []Clip) []level {
	type turn struct {
		at    time.Duration
		guest media.GuestID
		by    int
	}
	turns := make([]turn, 0, 2*len(clips))
	for _, c := range clips {
		turns = append(turns, turn{c.Start, c.Guest, +1}, turn{c.End, c.Guest, -1})
	}
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.at, b.at) })
	levels, filming := []level{{}}, map[media.GuestID]int{}
	for i, t := range turns {
		if filming[t.guest] += t.by; filming[t.guest] == 0 {
			delete(filming, t.guest)
		}
		last := &levels[len(levels)-1]
		if (i+1 == len(turns) || turns[i+1].at > t.at) && len(filming) != last.guests {
			last.End = t.at
			levels = append(levels, level{Span: Span{t.at, t.at}, guests: len(filming)})
		}
	}
	return levels
}

// peaksOf returns the indexes of the levels that have several guests and more
// than either neighbour, the highest first.
func peaksOf(levels []level) (peaks []int) {
	for i, l := range levels {
		if l.guests >= 2 && l.guests > levels[i-1].guests && l.guests > levels[i+1].guests {
			peaks = append(peaks, i)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return levels[b].guests - levels[a].guests })
	return peaks
}

// take makes a moment of a peak, if it stands a quarter of its height above the
// levels within reach on both sides.
func take(levels []level, top int, reach time.Duration) (span Span, ok bool) {
	if levels[top].taken {
		return span, false
	}
	peak, base := levels[top].guests, max(lowest(levels, top, -1, reach), lowest(levels, top, +1, reach))
	if 4*(peak-base) < peak {
		return span, false
	}
	half := max((base+peak+1)/2, 2)
	first, last := top, top
	for !levels[first-1].taken && levels[first-1].guests >= half {
		first--
	}
	for !levels[last+1].taken && levels[last+1].guests >= half {
		last++
	}
	if span = (Span{levels[first].Start, levels[last].End}); span.Length() < shortest {
		return span, false
	}
	for i := first; i <= last; i++ {
		levels[i].taken = true
	}
	return span, true
}

// lowest returns the fewest guests on one side of a peak, within reach and short of any moment.
func lowest(levels []level, top, side int, reach time.Duration) int {
	low := levels[top].guests
	for i := top + side; low > 0 && !levels[i].taken && levels[i].Overlap(levels[top].Span) >= -reach; i += side {
		low = min(low, levels[i].guests)
	}
	return low
}
