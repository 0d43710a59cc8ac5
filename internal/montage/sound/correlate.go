package sound

import (
	"math"
	"math/bits"
)

// profile is how well two signatures agree at each lag.
type profile struct {
	first int // the first lag, in frames
	// scores has the surprise at how many bits are set in both. By chance alone, it
	// is about as large for a long overlap as for a short one.
	scores []float64
	roots  []float64 // of the number of bits compared
}

func correlate(a, b Signature, first, last int) profile {
	framesA, keptA := a.Frames()
	framesB, keptB := b.Frames()
	first, last = max(first, minFrames-len(framesB)), min(last, len(framesA)-minFrames)
	if len(framesA) == 0 || len(framesB) == 0 || first > last {
		return profile{}
	}
	kept := min(keptA, keptB)
	shiftsA, shiftsB := shifts(framesA, kept), shifts(framesB, kept)
	setA, setB := tally(framesA, kept), tally(framesB, kept)
	p := profile{first, make([]float64, last-first+1), make([]float64, last-first+1)}
	for i := range p.scores {
		fromA, fromB := max(first+i, 0), max(-first-i, 0)
		x, y := shiftsA.from(fromA), shiftsB.from(fromB)
		words := min(len(x), len(y))
		frames, n := words*64/kept, float64(64*words)
		inA, inB := float64(setA[fromA+frames]-setA[fromA])/n, float64(setB[fromB+frames]-setB[fromB])/n
		p.roots[i] = math.Sqrt(n)
		if unset := (1 - inA) * (1 - inB); unset > 0 {
			p.scores[i] = surprise(float64(common(x[:words], y)), n*inA*inB) / math.Sqrt(unset)
		}
	}
	return p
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
func tally(frames []uint32, kept int) []int32 {
	set := make([]int32, len(frames)+1)
	for i, frame := range frames {
		set[i+1] = set[i] + int32(bits.OnesCount32(frame&(1<<kept-1)))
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
