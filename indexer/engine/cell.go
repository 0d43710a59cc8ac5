package engine

import (
	"cmp"
	"slices"
	"sort"

	"hyraxtube/internal/media"
)

// cell holds the rows of one patch of ground as columns, in order of start and
// then of Number.
type cell struct {
	best   float64  // no row has a higher quality
	blocks []extent // of each 64 rows
	// firsts has the first start of each block, and after those the last of all.
	firsts [cellRows/64 + 1]int64

	starts, ends  []int64
	places        []media.Point
	qualities     []float64
	guests, kinds []uint32
	initials      []uint64
	identities    []identity
	// byQuality lists the rows in order of quality and then of Number.
	byQuality []uint16
}

// newCell returns a cell of some rows, which it reorders.
func newCell(rows []*row) *cell {
	slices.SortFunc(rows, func(a, b *row) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Compare(a.number, b.number)
	})
	c := &cell{
		starts:     column(rows, func(r *row) int64 { return r.start }),
		ends:       column(rows, func(r *row) int64 { return r.end }),
		places:     column(rows, func(r *row) media.Point { return r.place }),
		qualities:  column(rows, func(r *row) float64 { return r.quality }),
		guests:     column(rows, func(r *row) uint32 { return r.guest }),
		kinds:      column(rows, func(r *row) uint32 { return r.kind }),
		initials:   column(rows, func(r *row) uint64 { return r.initials }),
		identities: column(rows, func(r *row) identity { return r.identity }),
		byQuality:  make([]uint16, len(rows)),
	}
	for i := range rows {
		c.byQuality[i] = uint16(i)
	}
	slices.SortFunc(c.byQuality, func(i, j uint16) int { return c.qualityRank(int(i)).compare(c.qualityRank(int(j))) })
	c.summarize(0)
	return c
}

func column[R, T any](rows []R, field func(R) T) []T {
	values := make([]T, len(rows))
	for i, r := range rows {
		values[i] = field(r)
	}
	return values
}

// extent bounds the times of a block of rows.
type extent struct {
	reach   int64 // the latest end, in it or any before it
	longest int64 // duration
}

// summarize brings best, blocks and firsts up to date with columns that have changed from a row on.
func (c *cell) summarize(from int) {
	c.blocks = c.blocks[:from>>6]
	for starts := range slices.Chunk(c.starts[from&^63:], 64) {
		w, b := len(c.blocks), extent{reach: starts[0]}
		if w > 0 {
			b.reach = c.blocks[w-1].reach
		}
		for i, end := range block(c.ends, w) {
			b.reach, b.longest = max(b.reach, end), max(b.longest, end-starts[i])
		}
		c.blocks, c.firsts[w] = append(c.blocks, b), starts[0]
	}
	if n := c.len(); n > 0 {
		c.best = c.qualities[c.byQuality[n-1]]
		for w := len(c.blocks); w < len(c.firsts); w++ {
			c.firsts[w] = c.starts[n-1]
		}
	}
}

func (c *cell) len() int { return len(c.starts) }

func (c *cell) timeRank(i int) rank    { return rank{float64(c.starts[i]), &c.identities[i]} }
func (c *cell) qualityRank(i int) rank { return rank{c.qualities[i], &c.identities[i]} }

func (c *cell) row(i int) row {
	return row{c.starts[i], c.ends[i], c.places[i], c.qualities[i], c.guests[i], c.kinds[i], c.initials[i], c.identities[i]}
}

func (c *cell) rows() []*row {
	rows := make([]*row, c.len(), c.len()+1)
	for i := range rows {
		rows[i] = new(c.row(i))
	}
	return rows
}

// insert adds a row, and returns where.
func (c *cell) insert(r *row) (at int) {
	at = sort.Search(c.len(), func(i int) bool { return rank{float64(r.start), &r.identity}.below(c.timeRank(i)) })
	place := sort.Search(c.len(), func(i int) bool { return rank{r.quality, &r.identity}.below(c.qualityRank(int(c.byQuality[i]))) })
	c.starts = insertAt(c.starts, at, r.start)
	c.ends = insertAt(c.ends, at, r.end)
	c.places = insertAt(c.places, at, r.place)
	c.qualities = insertAt(c.qualities, at, r.quality)
	c.guests = insertAt(c.guests, at, r.guest)
	c.kinds = insertAt(c.kinds, at, r.kind)
	c.initials = insertAt(c.initials, at, r.initials)
	c.identities = insertAt(c.identities, at, r.identity)
	c.renumber(at, +1)
	c.byQuality = insertAt(c.byQuality, place, uint16(at))
	c.summarize(at)
	return at
}

// insertAt is slices.Insert, but leaves less room unused: the columns are most
// of the hub's memory.
func insertAt[T any](s []T, at int, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, len(s)+len(s)/8+1), s...)
	}
	return slices.Insert(s, at, v)
}

func (c *cell) remove(at int) {
	place := slices.Index(c.byQuality, uint16(at))
	c.starts = slices.Delete(c.starts, at, at+1)
	c.ends = slices.Delete(c.ends, at, at+1)
	c.places = slices.Delete(c.places, at, at+1)
	c.qualities = slices.Delete(c.qualities, at, at+1)
	c.guests = slices.Delete(c.guests, at, at+1)
	c.kinds = slices.Delete(c.kinds, at, at+1)
	c.initials = slices.Delete(c.initials, at, at+1)
	c.identities = slices.Delete(c.identities, at, at+1)
	c.byQuality = slices.Delete(c.byQuality, place, place+1)
	c.renumber(at, -1)
	c.summarize(at)
}

// renumber keeps byQuality true when the rows from one on have moved.
func (c *cell) renumber(from, by int) {
	for place, i := range c.byQuality {
		if int(i) >= from {
			i += uint16(by)
		}
		c.byQuality[place] = i
	}
}
