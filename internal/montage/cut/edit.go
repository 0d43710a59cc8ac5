package cut

import (
	"cmp"
	"math"
	"slices"

	"hyraxtube/internal/media"
)

// What an edit pays for being tiring or dull, in points of steadiness for one second.
const (
	cutCost = 4
	// A shot is comfortable from briefest to longest seconds. Each second outside costs this much.
	briefest, longest = 3, 6
	lengthCost        = 10
	// Cutting between guests who stand within nearby metres looks like a jolt, and no new view.
	nearby   = 8
	joltCost = 25
	// Going back to an angle costs this, divided by the number of shots since.
	returnCost = 16
)

// tastes are how much those costs may count, from the most down.
var tastes = []float64{1, 0.5, 0.2, 0.05}

// tie is how near two means are that count as the same.
const tie = 0.001

// edit fills the seconds from from to to with shots. Variety is paid for in
// steadiness, but never with the lead over a single angle: the edit beats every
// angle that some edit can beat, and equals every one that can only be equalled.
func edit(reels []*reel, from, to int) (shots []media.Shot) {
	mean := func(p *path) float64 { return p.worth / float64(to-from) }
	chosen := search(reels, from, to, 0)
	least := floor(reels, from, to, mean(chosen))
	for _, taste := range tastes {
		if varied := search(reels, from, to, taste); mean(varied) >= least {
			chosen = varied
			break
		}
	}
	for p := chosen; p.reel != nil; p = p.before {
		shots = append(shots, p.reel.shot(p.before.end, p.end))
	}
	slices.Reverse(shots)
	return shots
}

// floor returns the least mean that an edit may have, given that of the steadiest.
// An angle is a rival if it filmed at least half of the seconds.
func floor(reels []*reel, from, to int, steadiest float64) float64 {
	least := math.Inf(-1)
	for _, r := range reels {
		if first, last := max(r.first, from), min(r.last, to); 2*(last-first) >= to-from {
			if single := r.worth(first, last) / float64(last-first); single <= steadiest+tie {
				least = max(least, min(single+2*tie, steadiest-tie/2))
			}
		}
	}
	return least
}

// path is a run of shots, by its last. The empty one has no reel.
type path struct {
	before      *path
	reel        *reel
	end         int
	worth, cost float64
}

// beam is how many paths, each ending in another reel, are kept for each second.
// Two would find the steadiest edit; the rest leave room for variety.
const beam = 8

// search finds the best path by dynamic programming over the seconds at which a shot can end.
func search(reels []*reel, from, to int, taste float64) *path {
	// However little taste counts, of two equal edits the one with fewer cuts wins.
	score := func(p path) float64 { return p.worth - max(taste, 1e-6)*p.cost }
	ending := map[int][]*path{from: {{end: from}}}
	for end := from + minShot; end <= to; end++ {
		var paths []*path
		for _, r := range reels {
			var best path
			var worth float64
			for start := end - 1; start >= from && r.covers(start, end); start-- {
				if worth += r.worth(start, start+1); end-start < minShot {
					continue
				}
				for _, before := range ending[start] {
					if before.reel == r {
						continue
					}
					p := path{before, r, end, before.worth + worth, before.cost + cost(before, r, end-start)}
					if best.reel == nil || score(p) > score(best) {
						best = p
					}
				}
			}
			if best.reel != nil {
				paths = append(paths, &best)
			}
		}
		slices.SortStableFunc(paths, func(a, b *path) int { return cmp.Compare(score(*b), score(*a)) })
		ending[end] = paths[:min(len(paths), beam)]
	}
	return ending[to][0]
}

// cost returns what it costs to follow a path with a shot of so many seconds.
func cost(before *path, r *reel, seconds int) float64 {
	sum := float64(cutCost + lengthCost*max(briefest-seconds, seconds-longest, 0))
	if before.reel != nil && sameView(before.reel.Item, r.Item) {
		sum += joltCost
	}
	for p, since := before, 0.0; p.reel != nil; p, since = p.before, since+1 {
		if p.reel == r {
			return sum + returnCost/since
		}
	}
	return sum
}

func sameView(a, b media.Item) bool {
	here, there := a.OpenPlace(), b.OpenPlace()
	return a.Owner == b.Owner || here != nil && there != nil && here.Distance(*there) < nearby
}
