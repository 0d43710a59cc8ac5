package sound

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
)

const (
	// span is the samples in a frame. Frames overlap by three quarters, so that
	// two phones' frames need not begin together.
	span = 4 * hop
	// The bands lie where every phone's microphone hears. They are evenly spaced
	// well under the knee, and widen in proportion above it. All are in hertz.
	lowest, highest, knee = 70.0, 3600.0, 250.0
	// silence is the power of a band that counts as none: 90 dB under full scale.
	silence = 1e-9
	// depth is how far under a frame's loudest band another is only a codec's noise: 45 dB.
	depth = 3e-5
)

// levels holds the logarithm of each band's power in one frame.
type levels [bands]float32

// Listener makes a signature of the samples that it is given.
type Listener struct {
	fft      *fourier.FFT
	taper    window.Values
	edges    [bands + 1]int // of the bands, in the spectrum
	samples  []float64      // of the next frame, so far
	tapered  []float64
	spectrum []complex128
	frames   []levels
	heard    []uint32 // for each frame, the bands that had any sound
	wave     wave
}

// NewListener returns a Listener that has heard nothing.
func NewListener() *Listener {
	l := &Listener{
		fft: fourier.NewFFT(span), taper: window.NewValues(window.Hann, span),
		samples: make([]float64, span/2, span), // so that frame i has its middle at i hops
		tapered: make([]float64, span), spectrum: make([]complex128, span/2+1),
		wave: wave{fft: fourier.NewCmplxFFT(waveBins)},
	}
	for i := range l.edges {
		hertz := (lowest+knee)*math.Pow((highest+knee)/(lowest+knee), float64(i)/bands) - knee
		l.edges[i] = int(math.Round(hertz * span / Rate))
	}
	return l
}

// Hear takes the next samples, which lie between -1 and 1. Those past MaxLength are ignored.
func (l *Listener) Hear(samples []float32) {
	for _, v := range samples {
		if len(l.frames) == maxFrames {
			return
		}
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) { // a file of floats can hold NaN and infinity
			v = 0
		}
		if l.samples = append(l.samples, float64(v)); len(l.samples) == span {
			l.measure()
			l.samples = append(l.samples[:0], l.samples[hop:]...)
		}
	}
}

func (l *Listener) measure() {
	l.taper.TransformTo(l.tapered, l.samples)
	l.fft.Coefficients(l.spectrum, l.tapered)
	var powers [bands]float64
	for band := range powers {
		for _, c := range l.spectrum[l.edges[band]:l.edges[band+1]] {
			powers[band] += power(c) * 16 / (span * span)
		}
	}
	floor := max(silence, depth*slices.Max(powers[:]))
	if len(l.frames) < mostWave+span/hop {
		l.wave.add(l.spectrum, math.Sqrt(floor)*span/16)
	}
	var frame levels
	var heard uint32
	for band, p := range powers {
		frame[band] = float32(math.Log(max(p, floor)))
		if p > floor {
			heard |= 1 << band
		}
	}
	l.frames, l.heard = append(l.frames, frame), append(l.heard, heard)
}
