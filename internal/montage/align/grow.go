package align

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// maxVoices is as many guests as are heard on where one clip lies.
const maxVoices = 16

// claim is a start that placed clips give for one that is not yet placed.
type claim struct {
	start, entered time.Duration
	voices         []media.GuestID // the owners of those that are not doubted
	since          int             // the index of the clip with whose publication it could first be made
}

// grow makes a group of a clip and all that links lead to, always adding the
// clip with the best claim next.
func (s *solver) grow(first int) (group []int) {
	open := &steps{{clip: first, claim: &claim{start: s.clips[first].Clock}}}
	for open.Len() > 0 {
		next := heap.Pop(open).(step)
		if s.places[next.clip].Group != 0 {
			continue
		}
		s.places[next.clip], s.entered[next.clip] = Place{next.claim.start, first + 1}, next.claim.entered
		group = append(group, next.clip)
		for _, e := range s.edges[next.clip] {
			if c := s.vouch(next.clip, e); c != nil {
				heap.Push(open, step{e.to, s.standing(e.to, c), c.since, c})
			}
		}
	}
	return group
}

// vouch adds a placed clip's voice to the claim that one of its edges makes. It
// returns the claim if that has become better.
func (s *solver) vouch(from int, e edge) *claim {
	if s.places[e.to].Group != 0 {
		return nil
	}
	guest, start, since := s.clips[from].Guest, s.places[from].Start+e.lag, max(from, e.to)
	entered := s.clips[e.to].Clock - start
	if guest == s.clips[e.to].Guest {
		// Or a chain of one guest's clips could carry others any distance from their clocks.
		if (entered - s.entered[from]).Abs() > Slack+tolerance {
			return nil
		}
		entered = s.entered[from]
	}
	i := slices.IndexFunc(s.claims[e.to], func(c *claim) bool { return agree(c.start, start) })
	if i < 0 {
		i, s.claims[e.to] = len(s.claims[e.to]), append(s.claims[e.to], &claim{start: start, entered: entered, since: len(s.clips)})
	}
	c := s.claims[e.to][i]
	better := since < c.since
	c.since = min(c.since, since)
	if !s.doubted[from] && len(c.voices) < maxVoices && !slices.Contains(c.voices, guest) {
		c.voices, better = append(c.voices, guest), true
		c.start += (start - c.start) / time.Duration(len(c.voices))
	}
	if !better {
		return nil
	}
	return c
}

// standing rises with a claim's voices. A doubted clip waits for the others, so
// that as many of them as can be are heard on it.
func (s *solver) standing(clip int, c *claim) int {
	if s.doubted[clip] || len(c.voices) == 0 {
		return len(c.voices)
	}
	return maxVoices + len(c.voices)
}

// step is a claim with the standing that it had when it was queued.
type step struct {
	clip, standing, since int
	claim                 *claim
}

// steps is a heap with the best step on top.
type steps []step

func (h steps) Len() int      { return len(h) }
func (h steps) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *steps) Push(x any)   { *h = append(*h, x.(step)) }

func (h steps) Less(i, j int) bool {
	return cmp.Or(h[j].standing-h[i].standing, h[i].since-h[j].since, h[i].clip-h[j].clip) < 0
}

func (h *steps) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
