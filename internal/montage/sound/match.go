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
	sureScore, sureLead = 5.2, 1.25
	// It scores this many without its best second, since one whistle or siren is much like another.
	sureBreadth = 2.5
	// leastSpread is the standard deviation of scores between two noises. It is
	// above 1 because frames overlap.
	leastSpread = 1.3
	// peakWidth is the frames on either side of the best lag that are part of its peak.
	peakWidth = 4
)

// Compare finds where b lies against a, among the lags from one to another at
// which they share a second. A signature that is empty or malformed matches nothing.
func Compare(a, b Signature, from, to time.Duration) Match {
	both := pairOf(a, b)
	p := both.correlate(int(from/Hop)-1, int(to/Hop)+1)
	if len(p.scores) == 0 {
		return Match{}
	}
	top, spread := slices.Max(p.scores), max(p.typical()/0.6745, leastSpread)
	best := slices.Index(p.scores, top)
	weight := min(top/sureScore, (top-p.rival(best, peakWidth, 3*leastSpread))/sureLead, both.breadth(p.first+best)/sureBreadth)
	return Match{
		Lag:    time.Duration((float64(p.first+best) + p.between(best)) * float64(Hop)),
		Weight: max(weight/spread, 0),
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

// typical returns the median size of the scores, which tells how far they spread by chance.
func (p profile) typical() float64 {
	var sizes []float64
	for i := 0; i < len(p.scores); i += max(len(p.scores)/512, 3) { // neighbours say much the same
		sizes = append(sizes, math.Abs(p.scores[i]))
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// rival returns the best score away from the best lag. A beat or a chant has a
// peak for each repeat, of which the one with most overlap scores highest, so a
// peak with less is credited with what it would have scored with as much.
func (p profile) rival(best, width int, chance float64) (rival float64) {
	for i, score := range p.scores {
		if i >= best-width && i <= best+width {
			continue
		}
		if score > chance && p.roots[i] < p.roots[best] {
			score = max(score, chance+(score-chance)*p.roots[best]/p.roots[i])
		}
		rival = max(rival, score)
	}
	return rival
}
