package moments

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/montage/align"
	"hyraxtube/internal/montage/moment"
)

// graph is a copy of some clips and their links, to be solved with no lock held.
type graph struct {
	origin time.Time
	clips  []vertex
}

// vertex is a clip as it was.
type vertex struct {
	*facts
	rating *rating
	links  []link
	seat   seat
}

func graphOf(origin time.Time, clips []*clip) graph {
	s := graph{origin, make([]vertex, len(clips))}
	for i, c := range clips {
		s.clips[i] = vertex{&c.facts, c.rating, c.links, c.seat}
	}
	return s
}

// from returns the clip with its clock counted from an origin.
func (f *facts) from(origin time.Time) align.Clip {
	return align.Clip{Guest: f.guest(), Clock: f.start().Sub(origin), Length: f.length}
}

// solve returns the items in the order of their publication, and where their
// sounds or else their clocks put them.
func (s graph) solve() ([]*facts, []moment.Clip) {
	slices.SortFunc(s.clips, func(a, b vertex) int { return cmp.Compare(a.number, b.number) })
	items, clips, earlier := make([]*facts, len(s.clips)), make([]align.Clip, len(s.clips)), map[seat]int{}
	var links []align.Link
	for i, c := range s.clips {
		items[i], clips[i] = c.facts, c.from(s.origin)
		for _, l := range c.links {
			if j, ok := earlier[l.to]; ok {
				links = append(links, align.Link{A: i, B: j, Lag: l.lag()})
			}
		}
		if len(c.links) > 0 {
			earlier[c.seat] = i
		}
	}
	places := align.Solve(clips, links)
	placed := make([]moment.Clip, len(places))
	for i, p := range places {
		c := s.clips[i]
		placed[i] = moment.Clip{
			Span:  moment.Span{Start: p.Start, End: p.Start + c.length},
			Guest: c.guest(), Group: p.Group, Kind: c.kind(), Rating: c.rating.whole(),
		}
	}
	return items, placed
}
