package align

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/sound"
)

const (
	// partnersPerMinute is how many clips one is matched with for each minute
	// begun, so that the work grows with the clips and not with their pairs.
	partnersPerMinute = 18
	maxPartners       = 6 * partnersPerMinute
)

// Candidate is a clip that another could be matched with.
type Candidate struct {
	Clip
	Links int // how many it has so far
}

// Overlap returns how long two clips overlap by their clocks. If they do not,
// it is the gap between them, negated.
func Overlap(a, b Clip) time.Duration {
	return min(a.Clock+a.Length, b.Clock+b.Length) - max(a.Clock, b.Clock)
}

// audible returns as much of a clip as its signature covers.
func (c Clip) audible() Clip {
	c.Length = min(c.Length, sound.MaxLength)
	return c
}

// Partners returns the indexes of the candidates to match a clip with. It takes
// in turn the one that overlaps most, which is likeliest to match; the one with
// the fewest links, which may have no other chance; and any, which joins groups.
// No guest gets a second place until all have had a first.
func Partners(c Clip, candidates []Candidate) (chosen []int) {
	var near []int
	overlaps := make([]time.Duration, len(candidates))
	for i, other := range candidates {
		if overlaps[i] = Overlap(c.audible(), other.audible()); overlaps[i] > -Slack {
			near = append(near, i)
		}
	}
	limit := min(partnersPerMinute*(1+int(c.Length/time.Minute)), maxPartners)
	if len(near) <= limit {
		return near
	}
	slices.SortStableFunc(near, func(a, b int) int { return cmp.Compare(overlaps[b], overlaps[a]) })
	lonely, shuffled := slices.Clone(near), slices.Clone(near)
	slices.SortStableFunc(lonely, func(a, b int) int { return candidates[a].Links - candidates[b].Links })
	rand.New(rand.NewPCG(uint64(c.Clock), uint64(c.Length))).Shuffle(len(shuffled), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})

	taken, places := make([]bool, len(candidates)), map[media.GuestID]int{}
	for round := 1; len(chosen) < limit; round++ {
		for turn := 0; turn < 3*len(near) && len(chosen) < limit; turn++ {
			i := [...][]int{near, lonely, shuffled}[turn%3][turn/3]
			if guest := candidates[i].Guest; !taken[i] && places[guest] < round {
				chosen, taken[i] = append(chosen, i), true
				places[guest]++
			}
		}
	}
	return chosen
}
