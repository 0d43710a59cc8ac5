package align

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// doubts marks the clips that are most likely at fault where three links do not
// add up. One guest's false links spoil triangles with many others, whose own
// are spoilt only with that guest, so the blame goes to whoever is in the most
// company, and between equals to the latest clip.
func (s *solver) doubts() []bool {
	spoilt := s.spoiltTriangles()
	companies, blame := map[[3]media.GuestID]bool{}, map[media.GuestID]int{}
	for _, t := range spoilt {
		company := [3]media.GuestID{s.clips[t[0]].Guest, s.clips[t[1]].Guest, s.clips[t[2]].Guest}
		slices.Sort(company[:])
		if !companies[company] {
			companies[company] = true
			for _, guest := range slices.Compact(company[:]) {
				blame[guest]++
			}
		}
	}
	doubted := make([]bool, len(s.clips))
	for _, t := range spoilt {
		doubted[slices.MaxFunc(t[:], func(a, b int) int {
			return cmp.Or(blame[s.clips[a].Guest]-blame[s.clips[b].Guest], a-b)
		})] = true
	}
	return doubted
}

func (s *solver) spoiltTriangles() (spoilt [][3]int) {
	// For each clip, the last that was seen to link to it, plus one, and by what lag.
	linked, lags := make([]int, len(s.clips)), make([]time.Duration, len(s.clips))
	// Each triangle is met once, from its latest clip. Those before a clip that
	// it links to are few, since they are the partners that it chose.
	for a, edges := range s.edges {
		for _, ab := range edges {
			if ab.to >= a {
				break
			}
			for _, bc := range s.edges[ab.to] {
				if bc.to >= ab.to {
					break
				}
				if linked[bc.to] == a+1 && !agree(ab.lag+bc.lag, lags[bc.to]) {
					spoilt = append(spoilt, [3]int{a, ab.to, bc.to})
				}
			}
			linked[ab.to], lags[ab.to] = a+1, ab.lag
		}
	}
	return spoilt
}
