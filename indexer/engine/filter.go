package engine

import (
	"math"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// matches are the rows of one leaf that meet a query.
type matches struct {
	leaf      *node
	edge      bool // the query's circle holds only part of the leaf
	placeless bool
	count     int
	set       rowSet
}

// filter is a query's conditions in the terms of rows.
type filter struct {
	from, to               int64
	circle                 *circle // nil for anywhere
	rated                  bool    // the next two apply
	minQuality, maxQuality float64
	guests, kinds          []bool // by code; nil for any
	words                  []string
	initials               uint64
}

// newFilter returns the filter of a query, as yet without guests and kinds.
func newFilter(q *Query) filter {
	f := filter{from: -2 * maxMillis, to: 2 * maxMillis, minQuality: -math.MaxFloat64, maxQuality: math.Inf(1)}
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

// gather appends the leaves below n that the circle may reach. With edge
// false, all of n is known to be in reach.
func (f *filter) gather(found []matches, n *node, edge bool) []matches {
	if n.kids == nil && n.cell == nil {
		return found
	}
	if edge {
		some, all := f.circle.meets(&n.box)
		if !some {
			return found
		}
		edge = !all
	}
	if n.kids == nil {
		return append(found, matches{leaf: n, edge: edge})
	}
	return f.gather(f.gather(found, &n.kids[0], edge), &n.kids[1], edge)
}

// match fills in the rows of a gathered leaf, testing the cheapest conditions first.
func (f *filter) match(m *matches) {
	c := m.leaf.cell
	early, _ := slices.BinarySearch(c.starts, f.from-c.longest)
	late, _ := slices.BinarySearch(c.starts, f.to+1)
	for ; early < late && c.starts[early] < f.from; early++ {
		m.set[early>>6] |= uint64(f.from-1-c.ends[early]) >> 63 << (early & 63)
	}
	m.set.addRange(early, late)
	if m.edge {
		f.circle.trim(m)
	}
	if f.guests != nil {
		m.set.keep(func(i int) bool { return f.guests[c.traits[i].guest] })
	}
	if f.kinds != nil {
		m.set.keep(func(i int) bool { return f.kinds[c.traits[i].kind] })
	}
	if f.rated {
		m.set.keep(func(i int) bool { return c.qualities[i] >= f.minQuality })
		m.set.keep(func(i int) bool { return c.qualities[i] <= f.maxQuality })
	}
	if f.words != nil {
		m.set.keep(func(i int) bool { return c.traits[i].initials&f.initials == f.initials })
		for _, word := range f.words {
			m.set.keep(func(i int) bool { return strings.Contains(c.identities[i].caption, word) })
		}
	}
	m.count = m.set.count()
}
