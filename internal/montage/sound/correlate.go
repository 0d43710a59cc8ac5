package sound

import (
	"math"
	"math/bits"
)

// profile is how well two signatures agree at each lag.
type profile struct {
	first int // the first lag, in frames or in steps of the wave
	// scores is in standard deviations. By chance alone, it
	// is about as large for a long overlap as for a short one.
	scores []float64
	roots  []float64 // of the number of bits compared
}

// pair is the frames of two signatures, and how many bands both have kept.
type pair struct {
	a, b []uint32
	kept int
}

func pairOf(a, b Signature) pair {
	framesA, keptA := a.frames()
	framesB, keptB := b.frames()
	return pair{framesA, framesB, min(keptA, keptB)}
}

func (r pair) correlate(first, last int) profile {
	first, last = max(first, minFrames-len(r.b)), min(last, len(r.a)-minFrames)
	if len(r.a) == 0 || len(r.b) == 0 || first > last {
		return profile{}
	}
	shiftsA, shiftsB := shifts(r.a, r.kept), shifts(r.b, r.kept)
	setA, setB := tally(r.a, r.kept), tally(r.b, r.kept)
	p := profile{first, make([]float64, last-first+1), make([]float64, last-first+1)}
	for i := range p.scores {
		fromA, fromB := max(first+i, 0), max(-first-i, 0)
		x, y := shiftsA.from(fromA), shiftsB.from(fromB)
		words := min(len(x), len(y))
		frames := words * 64 / r.kept
		p.roots[i] = math.Sqrt(float64(64 * words))
		p.scores[i] = score(64*words, setA[fromA+frames]-setA[fromA], setB[fromB+frames]-setB[fromB], common(x[:words], y))
	}
	return p
}

// breadth returns the score at a lag without the second that adds most to it.
func (r pair) breadth(lag int) float64 {
	a, b := r.a[max(lag, 0):], r.b[max(-lag, 0):]
	both := make([]uint32, min(len(a), len(b)))
	for i := range both {
		both[i] = a[i] & b[i]
	}
	frames, width, least := len(both), min(minFrames, len(both)/3), math.Inf(+1)
	setA, setB, setBoth := tally(a[:frames], r.kept), tally(b[:frames], r.kept), tally(both, r.kept)
	for i := range frames - width + 1 {
		rest := func(set []int) int { return set[frames] - set[i+width] + set[i] }
		least = min(least, score((frames-width)*r.kept, rest(setA), rest(setB), rest(setBoth)))
	}
	return least
}

// score returns the surprise at how many of some bits are set in both of two signatures.
func score(all, inA, inB, inBoth int) float64 {
	n, a, b := float64(all), float64(inA), float64(inB)
	if inA == all || inB == all {
		return 0
	}
	return surprise(float64(inBoth), a*b/n) * n / math.Sqrt((n-a)*(n-b))
}

// shifted holds frames packed once for each frame that a word can begin at, so
// that any lag is compared a word at a time.
type shifted [][]uint64

func shifts(frames []uint32, kept int) shifted {
	s := make(shifted, 64/kept)
	for i := range s {
		s[i] = pack(frames[i:], kept)[:len(frames[i:])/len(s)]
	}
	return s
}

func (s shifted) from(frame int) []uint64 { return s[frame%len(s)][frame/len(s):] }

// surprise returns how far a count of rare things is from the one expected, in
// standard deviations. Taken from the likelihood, it holds for small counts too.
func surprise(count, expected float64) float64 {
	deviance := expected - count
	if count > 0 {
		deviance += count * math.Log(count/expected)
	}
	return math.Copysign(math.Sqrt(2*max(deviance, 0)), count-expected)
}

// tally returns how many bits are set before each frame.
func tally(frames []uint32, kept int) []int {
	set := make([]int, len(frames)+1)
	for i, frame := range frames {
		set[i+1] = set[i] + bits.OnesCount32(frame&(1<<kept-1))
	}
	return set
}

// common returns how many bits are set in both.
func common(x, y []uint64) (count int) {
	y = y[:len(x)]
	for i, word := range x {
		count += bits.OnesCount64(word & y[i])
	}
	return count
}
