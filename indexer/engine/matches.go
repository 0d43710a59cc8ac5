package engine

// matches are the rows of one leaf that meet a query.
type matches struct {
	leaf    *node
	skimmed bool // its shelf's part in the page is known already
	edge    bool // the query's circle may hold only part of the leaf
	near    int  // a row close to the query's end
	count   int
	// area, if set, is a condition that the set has yet to be held to.
	area *flatCircle
	set  rowSet
}

// gather appends the leaves of a shelf that may hold matches.
func (f *filter) gather(found []matches, s *shelf, skimmed bool) []matches {
	var walk func(n *node, edge bool)
	walk = func(n *node, edge bool) {
		if edge {
			some, all := f.circle.meets(&n.box)
			if !some {
				return
			}
			edge = !all
		}
		if n.kids != nil {
			walk(&n.kids[0], edge)
			walk(&n.kids[1], edge)
		} else if n.cell != nil && n.cell.len() > 0 {
			found = append(found, matches{leaf: n, skimmed: skimmed, edge: edge})
		}
	}
	walk(&s.placed, f.circle != nil)
	if f.circle == nil {
		walk(&s.placeless, false)
	}
	return found
}

// match fills in the rows of gathered leaves, and returns how many there are.
// A set of more than many rows is left with an area, and counts in full.
func (f *filter) match(found []matches, many int) (count int) {
	for i := range found {
		found[i].near = found[i].leaf.cell.guess(f.to)
	}
	fetch(found)
	for i := range found {
		m := &found[i]
		if m.leaf.cell.overlapping(&m.set, f.from, f.to, m.near); m.set != (rowSet{}) {
			if m.edge && m.set.count() > many {
				m.area, m.edge = new(f.circle.flatten(&m.leaf.box)), false
			}
			f.sift(m)
			m.count = m.set.count()
			count += m.count
		}
	}
	return count
}

// fetch reads a few rows of each leaf, only to bring them into the processor's cache.
// A brief search is mostly waiting for memory, and in so tight a loop the waits
// overlap. Go has no instruction for this.
//
//go:noinline
func fetch(found []matches) (unused float64) {
	for i := range found {
		c, row := found[i].leaf.cell, found[i].near
		earlier := max(row-8, 0)
		unused += float64(c.starts[row]+c.ends[row]+c.starts[earlier]+c.ends[earlier]+c.blocks[row>>6].reach) + c.places[row].Lat + c.qualities[row]
	}
	return unused
}
