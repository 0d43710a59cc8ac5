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
	longest int64   // no row lasts longer
	best    float64 // no row has a higher quality

	starts, ends []int64
	places       []media.Point
	qualities    []float64
	traits       []traits
	identities   []identity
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
		best:       unrated,
		starts:     column(rows, func(r *row) int64 { return r.start }),
		ends:       column(rows, func(r *row) int64 { return r.end }),
		places:     column(rows, func(r *row) media.Point { return r.place }),
		qualities:  column(rows, func(r *row) float64 { return r.quality }),
		traits:     column(rows, func(r *row) traits { return r.traits }),
		identities: column(rows, func(r *row) identity { return r.identity }),
		byQuality:  make([]uint16, len(rows)),
	}
	for i, r := range rows {
		c.byQuality[i] = uint16(i)
		c.note(r)
	}
	slices.SortFunc(c.byQuality, func(i, j uint16) int { return c.qualityRank(int(i)).compare(c.qualityRank(int(j))) })
	return c
}

func column[T any](rows []*row, field func(*row) T) []T {
	values := make([]T, len(rows))
	for i, r := range rows {
		values[i] = field(r)
	}
	return values
}

func (c *cell) note(r *row) {
	c.longest, c.best = max(c.longest, r.end-r.start), max(c.best, r.quality)
}

func (c *cell) len() int { return len(c.starts) }

func (c *cell) timeRank(i int) rank    { return rank{float64(c.starts[i]), c.identities[i].number} }
func (c *cell) qualityRank(i int) rank { return rank{c.qualities[i], c.identities[i].number} }

func (c *cell) rows() []*row {
	rows := make([]*row, c.len(), c.len()+1)
	for i := range rows {
		rows[i] = &row{c.starts[i], c.ends[i], c.places[i], c.qualities[i], c.traits[i], c.identities[i]}
	}
	return rows
}

func (c *cell) insert(r *row) {
	at := sort.Search(c.len(), func(i int) bool { return rank{float64(r.start), r.number}.below(c.timeRank(i)) })
	place := sort.Search(c.len(), func(i int) bool { return rank{r.quality, r.number}.below(c.qualityRank(int(c.byQuality[i]))) })
	c.note(r)
	c.starts = insertAt(c.starts, at, r.start)
	c.ends = insertAt(c.ends, at, r.end)
	c.places = insertAt(c.places, at, r.place)
	c.qualities = insertAt(c.qualities, at, r.quality)
	c.traits = insertAt(c.traits, at, r.traits)
	c.identities = insertAt(c.identities, at, r.identity)
	c.renumber(at, +1)
	c.byQuality = insertAt(c.byQuality, place, uint16(at))
}

// insertAt is slices.Insert, but leaves less room unused: the columns are most
// of the hub's memory.
func insertAt[T any](s []T, at int, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, len(s)+len(s)/8+1), s...)
	}
	return slices.Insert(s, at, v)
}

// remove takes out a row that the cell holds.
func (c *cell) remove(number int64) {
	at := slices.IndexFunc(c.identities, func(id identity) bool { return id.number == number })
	place := slices.Index(c.byQuality, uint16(at))
	c.starts = slices.Delete(c.starts, at, at+1)
	c.ends = slices.Delete(c.ends, at, at+1)
	c.places = slices.Delete(c.places, at, at+1)
	c.qualities = slices.Delete(c.qualities, at, at+1)
	c.traits = slices.Delete(c.traits, at, at+1)
	c.identities = slices.Delete(c.identities, at, at+1)
	c.byQuality = slices.Delete(c.byQuality, place, place+1)
	c.renumber(at, -1)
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
