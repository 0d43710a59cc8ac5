package engine

// survey is a rough idea of how much of a shelf a filter takes in. It decides
// only how a page is found, and never what is on it.
type survey struct {
	cells      float64 // that the filter's circle meets
	area, time float64 // shares of the shelf's items, from 0 to 1
}

func (s *shelf) survey(f *filter) survey {
	flights := s.byTime.flightOf(rank{float64(f.to), top.identity}) - s.byTime.flightOf(rank{float64(f.from), bottom.identity})
	if flights < 2 { // too brief a time to be measured by them, or to have many matches
		return survey{}
	}
	all := float64(s.placed.cells + s.placeless.cells)
	cells := all
	if f.circle != nil {
		cells = f.circle.cellsIn(&s.placed, s.placed.cells/16)
	}
	return survey{cells, cells / all, float64(flights+1) / float64(len(s.byTime.flights))}
}

// cellsIn estimates how many cells of a tree the circle meets, from parts of up to so many.
func (c *circle) cellsIn(n *node, part int) float64 {
	switch some, all := c.meets(&n.box); {
	case !some:
		return 0
	case all || n.kids == nil:
		return float64(n.cells)
	case n.cells <= part && n.box.narrowerThan(c.exact.Radius):
		return float64(n.cells) / 2
	}
	return c.cellsIn(&n.kids[0], part) + c.cellsIn(&n.kids[1], part)
}

// So many steps down a ladder cost about as much as searching a cell, and as
// picking from one that is being counted anyway.
const stepsToSearch, stepsToPick = 48, 6

// patience returns how many steps a skim may take before visiting the cells
// would have been quicker, or 0 if it is unlikely to fill a page in so many.
func (s survey) patience(q *Query, cellRows int) int {
	page, budget := float64(q.Limit)+1, s.cells*stepsToPick
	if q.Uncounted {
		budget = s.cells * stepsToSearch
	}
	share := s.area * s.time
	if q.Sort == ByTime {
		share = s.area // the ladder is entered at the right time
	}
	if matches := s.cells * float64(cellRows) / 2 * s.time; matches < 4*page || page > share*budget {
		return 0
	}
	return int(budget)
}
