package engine

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"hyraxtube/internal/media"
)

// leaders returns the first matches after a cursor: a page of them, and one more
// if a page follows. They are among those skimmed, and in the other leaves.
func leaders(skimmed []rank, found []matches, q *Query, after rank, limit int) []rank {
	if len(found) == 0 {
		return highestFirst(skimmed) // which, if they are of one shelf, they are already
	}
	p := newPodium(limit+1, after)
	for _, r := range skimmed {
		p.offer(r)
	}
	if q.Sort == ByDistance {
		p.offerNearest(found, newOrigin(*q.Near))
		return p.winners()
	}
	offer := p.offerBest
	if q.Sort == ByTime {
		offer = p.offerLatest
	}
	var untested []*matches
	for i := range found {
		switch m := &found[i]; {
		case m.skimmed || m.count == 0:
		case m.area != nil:
			untested = append(untested, m)
		default:
			offer(m)
		}
	}
	// Those most within the circle go first, and raise the floor that spares the rest.
	away := func(m *matches) float64 { return m.area.toMiddle(&m.leaf.box) }
	slices.SortFunc(untested, func(a, b *matches) int { return cmp.Compare(away(a), away(b)) })
	for _, m := range untested {
		offer(m)
	}
	return p.winners()
}

// list puts up to limit of some leaders on the page, with the cursor of the rest.
func (page *Page) list(leaders []rank, order Sort, limit int) {
	if len(leaders) > limit {
		leaders, page.Next = leaders[:limit], leaders[limit-1].cursor(order)
	}
	var ids strings.Builder // one allocation for them all
	ids.Grow(len(leaders) * media.IDLen)
	page.IDs, page.Numbers = make([]media.ItemID, len(leaders)), column(leaders, func(r rank) int64 { return r.number })
	for i, r := range leaders {
		from := ids.Len()
		ids.Write(r.idBytes())
		page.IDs[i] = media.ItemID(ids.String()[from:])
	}
}

// unseen returns how many of n rising ranks are below the cursor.
func (p *podium) unseen(n int, rankAt func(int) rank) int {
	if p.after == top {
		return n
	}
	return sort.Search(n, func(i int) bool { return !rankAt(i).below(p.after) })
}

// offerRow is offer for a row of a set, unless it is outside the set's area.
func (p *podium) offerRow(m *matches, row int, r rank) (more bool) {
	if m.area != nil && !m.area.holds(m.leaf.cell.places[row]) {
		return !r.below(p.floor)
	}
	return p.offer(r)
}

func (p *podium) offerLatest(m *matches) {
	c := m.leaf.cell
	for i := range m.set.backward(p.unseen(c.len(), c.timeRank)) {
		if !p.offerRow(m, i, c.timeRank(i)) {
			return
		}
	}
}

// sparse is the share of a cell, as one in so many, under which it is quicker to
// offer every match than to look for the best of them.
const sparse = 32

func (p *podium) offerBest(m *matches) {
	c := m.leaf.cell
	if c.best < p.floor.score {
		return
	}
	// In order of quality the places are all over memory, which pays only for a few.
	if m.area != nil && c.qualities[c.byQuality[c.len()-1-c.len()/8]] >= p.floor.score {
		m.area.trim(&m.set, c)
		m.area, m.count = nil, m.set.count()
	}
	if m.count*sparse < c.len() {
		for i := range m.set.backward(c.len()) {
			p.offerRow(m, i, c.qualityRank(i))
		}
		return
	}
	unseen := p.unseen(c.len(), func(place int) rank { return c.qualityRank(int(c.byQuality[place])) })
	for _, i := range slices.Backward(c.byQuality[:unseen]) {
		if m.set.has(int(i)) && !p.offerRow(m, int(i), c.qualityRank(int(i))) {
			return
		}
	}
}

// offerNearest takes the leaves from the nearest outward, passing over those
// that earlier pages have used up.
func (p *podium) offerNearest(found []matches, from origin) {
	type visit struct {
		*matches
		least float64 // haversine
	}
	visits := make([]visit, 0, len(found))
	seen, _ := bracket(max(-p.after.score, 0))
	for i := range found {
		m, least, greatest := &found[i], math.Inf(1), math.Inf(1)
		if !m.leaf.placeless {
			least, greatest = from.reach(&m.leaf.box)
		}
		if m.count > 0 && greatest >= seen {
			visits = append(visits, visit{m, least})
		}
	}
	slices.SortFunc(visits, func(a, b visit) int { return cmp.Compare(a.least, b.least) })
	for _, v := range visits {
		if _, over := bracket(-p.floor.score); v.least > over && !math.IsInf(p.floor.score, -1) {
			return
		}
		c := v.leaf.cell
		for i := range v.set.backward(c.len()) {
			distance := math.Inf(1)
			if !v.leaf.placeless {
				distance = from.Distance(c.places[i])
			}
			p.offer(rank{-distance, &c.identities[i]})
		}
	}
}
