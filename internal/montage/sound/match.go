package sound

import (
	"math"
	"slices"
	"time"
)

// Match is the lag at which two recordings agree best.
type Match struct {
	// Lag is how long after the first the second begins.
	Lag time.Duration
	// Weight is the evidence for it, which is enough from 1 on.
	Weight float64
}

// Sure reports whether neither chance nor repetition explains the match.
func (m Match) Sure() bool { return m.Weight >= 1 }

const (
	// A sure match scores this many standard deviations over chance, and leads
	// every other lag by this many.
	sureScore, sureLead = 5.2, 1.5
	// leastSpread is the standard deviation of scores between two noises. It is
	// above 1 because frames overlap.
	leastSpread = 1.3
	// peakWidth is the frames on either side of the best lag that are part of its peak.
	peakWidth = 4
)

// Compare finds where b lies against a, among the lags from one to another at
// which they share a second. A signature that is empty or malformed matches nothing.
func Compare(a, b Signature, from, to time.Duration) Match {
	p := correlate(a, b, int(from/Hop)-1, int(to/Hop)+1)
	if len(p.scores) == 0 {
		return Match{}
	}
	top, spread := slices.Max(p.scores), p.spread()
	best := slices.Index(p.scores, top)
	return Match{
		Lag:    time.Duration((float64(p.first+best) + p.between(best)) * float64(Hop)),
		Weight: max(min(top/sureScore, (top-p.rival(best))/sureLead)/spread, 0),
	}
}

// between returns where the top of a peak lies, in frames from its best lag.
func (p profile) between(best int) float64 {
	if best == 0 || best == len(p.scores)-1 {
		return 0
	}
	left, top, right := p.scores[best-1], p.scores[best], p.scores[best+1]
	if bend := 2*top - left - right; bend > 0 {
		return (right - left) / (2 * bend)
	}
	return 0
}

// spread estimates the standard deviation of scores by chance, from their median size.
func (p profile) spread() float64 {
	var sizes []float64
	for i := 0; i < len(p.scores); i += 3 { // neighbours say much the same
		sizes = append(sizes, math.Abs(p.scores[i]))
	}
	slices.Sort(sizes)
	return max(sizes[len(sizes)/2]/0.6745, leastSpread)
}

// rival returns the best score away from the best lag. A beat or a chant has a
// peak for each repeat, of which the one with most overlap scores highest, so a
// peak with less is credited with what it would have scored with as much.
func (p profile) rival(best int) (rival float64) {
	for i, score := range p.scores {
		if i >= best-peakWidth && i <= best+peakWidth {
			continue
		}
		if chance := 3 * leastSpread; score > chance && p.roots[i] < p.roots[best] {
			score = max(score, chance+(score-chance)*p.roots[best]/p.roots[i])
		}
		rival = max(rival, score)
	}
	return rival
}
