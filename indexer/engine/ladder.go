package engine

import (
	"iter"
	"slices"
	"sort"
)

// ladder lists the Numbers of a shelf's items in one order, the lowest first. It
// is in flights, none empty, so that a change moves only a few of them.
type ladder struct {
	flights [][]uint32
	floors  []rank // of each flight but the first: all before it are below this, and none in it is
}

// ranker gives the rank, in a ladder's order, of an item that the engine holds.
type ranker func(number uint32) rank

// newLadder returns the ladder of some rows, which are scored as its ranker will.
func newLadder(rows []*row, score func(*row) float64, flight int) ladder {
	type rung struct {
		score  float64
		number uint32
	}
	rungs := column(rows, func(r *row) rung { return rung{score(r), uint32(r.number)} })
	slices.SortFunc(rungs, func(a, b rung) int {
		if a.score < b.score || a.score == b.score && a.number < b.number {
			return -1
		}
		return +1
	})
	var l ladder
	for some := range slices.Chunk(rungs, flight) {
		l.floors = append(l.floors, floorAt(some[0].score, some[0].number))
		l.flights = append(l.flights, column(some, func(r rung) uint32 { return r.number }))
	}
	return l
}

// floorAt returns a rank that, unlike those of cells, stays as it is.
func floorAt(score float64, number uint32) rank { return rank{score, &identity{number: int64(number)}} }

// find returns where a rank is, or would go. The ladder must not be empty.
func (l *ladder) find(r rank, rankOf ranker) (flight, step int) {
	flight = l.flightOf(r)
	steps := l.flights[flight]
	return flight, sort.Search(len(steps), func(i int) bool { return !rankOf(steps[i]).below(r) })
}

func (l *ladder) flightOf(r rank) int {
	return sort.Search(len(l.flights)-1, func(i int) bool { return r.below(l.floors[i+1]) })
}

// insert adds an item, and halves its flight if that is then longer than longest.
func (l *ladder) insert(number uint32, rankOf ranker, longest int) {
	if len(l.flights) == 0 {
		l.flights, l.floors = [][]uint32{{number}}, []rank{bottom}
		return
	}
	flight, step := l.find(rankOf(number), rankOf)
	steps := insertAt(l.flights[flight], step, number)
	if l.flights[flight] = steps; len(steps) > longest {
		half := len(steps) / 2
		l.flights = slices.Replace(l.flights, flight, flight+1, slices.Clone(steps[:half]), slices.Clone(steps[half:]))
		l.floors = slices.Insert(l.floors, flight+1, floorAt(rankOf(steps[half]).score, steps[half]))
	}
}

// remove takes out an item that the ladder has.
func (l *ladder) remove(number uint32, rankOf ranker) {
	flight, step := l.find(rankOf(number), rankOf)
	if l.flights[flight] = slices.Delete(l.flights[flight], step, step+1); len(l.flights[flight]) == 0 {
		l.flights, l.floors = slices.Delete(l.flights, flight, flight+1), slices.Delete(l.floors, flight, flight+1)
	}
}

// stride is how many steps of a ladder are taken at once.
const stride = 32

// below yields the items that are below a rank, in strides from the highest down. Each stride has its lowest first.
func (l *ladder) below(r rank, rankOf ranker) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		if len(l.flights) == 0 {
			return
		}
		flight, step := l.find(r, rankOf)
		for steps := l.flights[flight][:step]; ; steps = l.flights[flight] {
			for end := len(steps); end > 0; end -= stride {
				if !yield(steps[max(end-stride, 0):end]) {
					return
				}
			}
			if flight--; flight < 0 {
				return
			}
		}
	}
}
