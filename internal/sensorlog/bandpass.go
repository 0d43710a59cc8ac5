package sensorlog

import (
	"math"
	"slices"
)

const (
	// The Butterworth corners, in hertz. Each filter runs forwards and then
	// backwards, which moves its half-power point to 1 and to 12 Hz.
	lowCorner  = 0.8
	highCorner = 13.4
	// settle is how many seconds the high-pass takes to forget how it started.
	settle = 1.5
)

// bandPass filters a signal in place and without delay, so that a jolt counts
// in the second in which it happened.
type bandPass struct {
	sections [3]biquad
	rate     float64
	margin   int
	padded   []float64 // the signal between two margins
}

func newBandPass(rate float64, length int) *bandPass {
	margin := int(settle * rate)
	f := &bandPass{rate: rate, margin: margin, padded: make([]float64, length+2*margin)}
	f.sections = [3]biquad{highPass(lowCorner/rate, math.Sqrt2/2), allPass, allPass}
	// A slow log holds nothing above the band.
	if corner := highCorner / rate; corner < 0.48 {
		f.sections[1], f.sections[2] = lowPass(corner, 0.5412), lowPass(corner, 1.3066)
	}
	return f
}

// signal returns the slice that apply filters.
func (f *bandPass) signal() []float64 { return f.padded[f.margin : len(f.padded)-f.margin] }

func (f *bandPass) apply() {
	for range 2 {
		f.mirror()
		slices.Reverse(f.padded)
	}
	for range 2 {
		// Starting from rest at the first value, gravity makes no step.
		rest := f.padded[0]
		for i := range f.padded {
			f.padded[i] -= rest
		}
		filter(&f.sections, f.padded)
		slices.Reverse(f.padded)
	}
}

// mirror fills the first margin with the signal's reflection, tilted so that a
// pan in progress carries on and does not turn back with a jerk.
func (f *bandPass) mirror() {
	signal := f.signal()
	slope := trend(signal, int(f.rate))
	there := len(signal) - 1
	for k := 1; k <= f.margin; k++ {
		i := k % (2 * there)
		i = min(i, 2*there-i)
		f.padded[f.margin-k] = signal[i] - slope*float64(k+i)
	}
}

// trend returns the least-squares slope of the first n values. With fewer, a
// pan cannot be told from part of a sway, and the slope fades towards 0.
func trend(signal []float64, n int) float64 {
	signal = signal[:min(n, len(signal))]
	middle := float64(len(signal)-1) / 2
	var moment float64
	for i, v := range signal {
		moment += (float64(i) - middle) * v
	}
	return 12 * moment / (float64(n) * float64(n*n-1))
}

// biquad is a second-order filter whose numerator is symmetric.
type biquad struct{ b0, b1, a1, a2 float64 }

// allPass changes nothing: its zeros cancel its poles.
var allPass = biquad{b0: 1, a2: 1}

// lowPass designs a section by the bilinear transform. The corner is in cycles
// a sample.
func lowPass(corner, q float64) biquad {
	k := math.Tan(math.Pi * corner)
	norm := 1 / (1 + k/q + k*k)
	return biquad{b0: k * k * norm, b1: 2 * k * k * norm, a1: 2 * (k*k - 1) * norm, a2: (1 - k/q + k*k) * norm}
}

func highPass(corner, q float64) biquad {
	s := lowPass(corner, q)
	s.b0 = (1 - s.a1 + s.a2) / 4
	s.b1 = -2 * s.b0
	return s
}

// filter runs the sections together, since each alone would keep the processor waiting for its last result.
func filter(sections *[3]biquad, signal []float64) {
	var a1, a2, b1, b2, c1, c2 float64
	for i, x := range signal {
		x, a1, a2 = sections[0].step(x, a1, a2)
		x, b1, b2 = sections[1].step(x, b1, b2)
		signal[i], c1, c2 = sections[2].step(x, c1, c2)
	}
}

// step returns the output for one value, and the section's next state.
func (s *biquad) step(x, z1, z2 float64) (y, next1, next2 float64) {
	y = s.b0*x + z1
	return y, s.b1*x - s.a1*y + z2, s.b0*x - s.a2*y
}
