package moments

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/montage/align"
	"hyraxtube/internal/montage/moment"
)

// graph is a copy of some clips and the links among them, to be solved with no lock held.
type graph struct {
	origin time.Time
	clips  []facts // in the order of their publication
	links  []align.Link
}

func graphOf(origin time.Time, clips []*clip) graph {
	clips = slices.SortedFunc(slices.Values(clips), func(a, b *clip) int { return cmp.Compare(a.number, b.number) })
	s, earlier := graph{origin: origin, clips: make([]facts, len(clips))}, make(map[*clip]int, len(clips))
	for i, c := range clips {
		for _, l := range c.links {
			if j, ok := earlier[l.to]; ok {
				s.links = append(s.links, align.Link{A: i, B: j, Lag: l.lag})
			}
		}
		s.clips[i], earlier[c] = c.facts, i
	}
	return s
}

// from returns the clip with its clock counted from an origin.
func (f facts) from(origin time.Time) align.Clip {
	return align.Clip{Guest: f.audience.Owner, Clock: f.start.Sub(origin), Length: f.length}
}

// solve returns the clips, in the same order, where their sounds or else their clocks put them.
func (s graph) solve() []moment.Clip {
	clips := make([]align.Clip, len(s.clips))
	for i, c := range s.clips {
		clips[i] = c.from(s.origin)
	}
	placed := make([]moment.Clip, len(clips))
	for i, p := range align.Solve(clips, s.links) {
		c := s.clips[i]
		placed[i] = moment.Clip{
			Span:  moment.Span{Start: p.Start, End: p.Start + c.length},
			Guest: c.audience.Owner, Group: p.Group, Kind: c.kind, Rating: c.rating,
		}
	}
	return placed
}
