package engine

import (
	"math"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// filter is a query's conditions in the terms of rows.
type filter struct {
	from, to               int64
	circle                 *circle // nil for anywhere
	rated                  bool    // the next two apply
	minQuality, maxQuality float64
	guests, kinds          []bool // by code; nil for any
	words                  []string
	initials               uint64
	captions               map[int64]string // the engine's
	numbers                map[int64]bool
}

// newFilter returns the filter of a query, as yet without guests, kinds and captions.
func newFilter(q *Query) filter {
	f := filter{from: -maxMillis, to: maxMillis, minQuality: -math.MaxFloat64, maxQuality: math.Inf(1), numbers: q.Numbers}
	if !q.From.IsZero() {
		f.from = q.From.Add(time.Millisecond - 1).UnixMilli() // rounded up
	}
	if !q.To.IsZero() {
		f.to = q.To.UnixMilli()
	}
	if q.Radius > 0 {
		f.circle = newCircle(media.Circle{Point: *q.Near, Radius: q.Radius})
	}
	if q.MinQuality != nil {
		f.rated, f.minQuality = true, max(*q.MinQuality, f.minQuality)
	}
	if q.MaxQuality != nil {
		f.rated, f.maxQuality = true, *q.MaxQuality
	}
	f.words = slices.Compact(slices.Sorted(slices.Values(words(q.Words))))
	f.initials = initials(strings.Join(f.words, ""))
	return f
}

// sift drops the rows that fail a condition other than time, trying the
// cheapest conditions first.
func (f *filter) sift(m *matches) {
	c := m.leaf.cell
	if m.edge {
		flat := f.circle.flatten(&m.leaf.box)
		flat.trim(&m.set, c)
	}
	siftCodes(&m.set, c.guests, f.guests)
	siftCodes(&m.set, c.kinds, f.kinds)
	if low, high := f.minQuality, f.maxQuality; f.rated {
		for word, values := range blocksOf(&m.set, c.qualities) {
			*word &= passing(values, func(q float64) bool { return bit(q >= low)&bit(q <= high) != 0 })
		}
	}
	if f.words != nil {
		f.siftCaptions(&m.set, c)
	}
	if f.numbers != nil {
		for word, values := range blocksOf(&m.set, c.identities) {
			*word &= passing(values, func(id identity) bool { return f.numbers[id.number] })
		}
	}
}

func siftCodes(set *rowSet, column []uint32, allowed []bool) {
	if allowed == nil {
		return
	}
	for word, codes := range blocksOf(set, column) {
		*word &= passing(codes, func(code uint32) bool { return allowed[code] })
	}
}

func (f *filter) siftCaptions(set *rowSet, c *cell) {
	needed := f.initials
	for word, values := range blocksOf(set, c.initials) {
		*word &= passing(values, func(initials uint64) bool { return initials&needed == needed })
	}
	for i := range set.backward(c.len()) {
		caption := f.captions[c.identities[i].number]
		if slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(caption, word) }) {
			set.drop(i)
		}
	}
}
