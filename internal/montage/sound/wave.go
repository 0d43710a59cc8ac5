package sound

import (
	"math"
	"math/bits"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/dsp/fourier"
)

// A roar has no sharp rises, and a chant has the same ones over and over, but
// neither makes the same wave twice. So a signature also keeps the wave of one
// band, from 312 to 812 Hz, as the quadrant that its phase is in every 2 ms.
const (
	waveMiddle, waveBins = 72, 64 // in the spectrum; a multiple of 4 keeps the phase from frame to frame
	waveSteps            = waveBins * hop / span
	waveStep             = Hop / waveSteps
	// A sure match scores this many standard deviations over chance, and leads
	// every other lag by this many.
	sureWave, sureWaveLead = 6.2, 1.5
	// waveWidth is the steps on either side of the best lag that are part of its
	// peak. They take in the first reflections.
	waveWidth = 15
)

// wave is a band's wave as it is heard, with every pitch made equally loud, so
// that no note or hum outweighs the rest.
type wave struct {
	fft   *fourier.CmplxFFT
	frame [waveBins]complex128
	steps []complex128 // from half a frame before the recording began
}

// add lays the next frame's spectrum over those before. Pitches under a floor count for less.
func (w *wave) add(spectrum []complex128, floor float64) {
	for i, c := range spectrum[waveMiddle-waveBins/2:][:waveBins] {
		w.frame[(i+waveBins/2)%waveBins] = c * complex(1/(cmplx.Abs(c)+floor), 0)
	}
	w.fft.Sequence(w.frame[:], w.frame[:])
	w.steps = append(w.steps, make([]complex128, max(waveSteps, waveBins-len(w.steps)))...)
	for i, c := range w.frame {
		w.steps[len(w.steps)-waveBins+i] += c * complex(math.Sin(math.Pi*float64(i)/waveBins), 0)
	}
}

// quadrants returns two bits for each step of so many frames. Silence is left to chance.
func (w *wave) quadrants(frames int, chance *rand.Rand) []uint32 {
	words := make([]uint32, frames)
	for i, c := range w.steps[waveBins/2:][:frames*waveSteps] {
		for bit, part := range [...]float64{real(c), imag(c)} {
			if part+1e-3*(chance.Float64()-0.5) > 0 {
				words[i/waveSteps] |= 1 << (i%waveSteps*2 + bit)
			}
		}
	}
	return words
}

// CompareWaves is like Compare, and hears through more noise and repetition. But
// it takes twenty times as long, knows only the start of a long recording, and
// needs both phones to have kept still.
func CompareWaves(a, b Signature, from, to time.Duration) Match {
	p := correlateWaves(a.wave(), b.wave(), int(from/waveStep)-1, int(to/waveStep)+1)
	if len(p.scores) == 0 {
		return Match{}
	}
	top, spread := slices.Max(p.scores), max(p.typical()/1.4, 1)
	best := slices.Index(p.scores, top)
	return Match{
		Lag:    time.Duration(p.first+best) * waveStep,
		Weight: max(min(top/sureWave, (top-p.rival(best, waveWidth, 5))/sureWaveLead)/spread, 0),
	}
}

// correlateWaves scores each lag by how steadily one wave's phase leads the other's.
func correlateWaves(a, b []uint32, first, last int) profile {
	const least = minFrames * waveSteps
	first, last = max(first, least-len(b)*waveSteps), min(last, len(a)*waveSteps-least)
	if len(a) < minFrames || len(b) < minFrames || first > last {
		return profile{}
	}
	shiftsA, shiftsB := shifts(stepsOf(a), 2), shifts(stepsOf(b), 2)
	p := profile{first, make([]float64, last-first+1), make([]float64, last-first+1)}
	var previous complex128
	for i := range p.scores {
		x, y := shiftsA.from(max(first+i, 0)), shiftsB.from(max(-first-i, 0))
		words := min(len(x), len(y))
		p.roots[i] = math.Sqrt(float64(64 * words))
		sum := turn(x[:words], y) * complex(1/p.roots[i], 0)
		// The true lag may lie between two steps, and then shows half in each.
		p.scores[i], previous = math.Sqrt(max(power(sum), power(sum+previous)/2)), sum
	}
	return p
}

func stepsOf(frames []uint32) []uint32 {
	steps := make([]uint32, len(frames)*waveSteps)
	for i := range steps {
		steps[i] = frames[i/waveSteps] >> (i % waveSteps * 2) & 3
	}
	return steps
}

// turn returns the sum of the turns from each of y's quadrants to x's.
func turn(x, y []uint64) complex128 {
	const reals = 0x5555555555555555
	var along, across int
	y = y[:len(x)]
	for i, word := range x {
		along += bits.OnesCount64(word ^ y[i])
		across += bits.OnesCount64(word ^ (y[i]&reals<<1 | ^y[i]>>1&reals))
	}
	return complex(float64(64*len(x)-2*along), float64(64*len(x)-2*across))
}

func power(c complex128) float64 { return real(c)*real(c) + imag(c)*imag(c) }
