package engine

import "slices"

// podium keeps the highest ranks that it is offered below a cursor.
type podium struct {
	size  int
	after rank // the cursor
	floor rank // nothing below this can win a place
	// entries is a heap, lowest first, once there are size of them.
	entries []entry
}

type entry struct {
	rank
	identity *identity
}

func newPodium(size int, after rank) *podium {
	return &podium{size: size, after: after, floor: bottom, entries: make([]entry, 0, size)}
}

// offer enters a row, and reports whether a lower one might still win a place.
func (p *podium) offer(score float64, id *identity) (more bool) {
	if score < p.floor.score { // spares a read of the Number
		return false
	}
	e := entry{rank{score, id.number}, id}
	switch {
	case e.below(p.floor):
		return false
	case !e.below(p.after):
		return true
	case len(p.entries) == p.size:
		p.sink(0, e)
	default:
		if p.entries = append(p.entries, e); len(p.entries) < p.size {
			return true
		}
		for i := p.size / 2; i >= 0; i-- {
			p.sink(i, p.entries[i])
		}
	}
	p.floor = p.entries[0].rank
	return true
}

// sink puts e in the place of entry i, or as far under it as the heap requires.
func (p *podium) sink(i int, e entry) {
	heap := p.entries
	for kid := 2*i + 1; kid < len(heap); i, kid = kid, 2*kid+1 {
		if kid+1 < len(heap) && heap[kid+1].below(heap[kid].rank) {
			kid++
		}
		if !heap[kid].below(e.rank) {
			break
		}
		heap[i] = heap[kid]
	}
	heap[i] = e
}

// winners ends the contest, and returns the entries from the highest down.
func (p *podium) winners() []entry {
	slices.SortFunc(p.entries, func(a, b entry) int { return b.compare(a.rank) })
	return p.entries
}
