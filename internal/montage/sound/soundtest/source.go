// Package soundtest generates scenes, and what phones in them would record, so
// that alignment can be checked against a known truth.
package soundtest

import (
	"math"
	"math/rand/v2"

	"hyraxtube/internal/montage/sound"
)

const rate = sound.Rate

// Kind is a kind of scene.
type Kind struct {
	Name string
	play func(*track)
}

// Tuning holds the kinds that the matcher's constants were chosen on, with seeds under HeldOutSeed.
var Tuning = []Kind{
	{"crowd", func(t *track) { t.roar(1); t.claps(2, 2); t.voice(0.5, 0.3) }},
	{"speech", func(t *track) { t.voice(1, 0.85); t.roar(0.05) }},
	{"band", func(t *track) { t.drums(0.5); t.tune(0.25, 0, 1); t.roar(0.1) }},
	{"loop", func(t *track) { t.drums(0.47); t.tune(0.235, 8, 1); t.roar(0.3); t.voice(0.4, 0.5) }},
	{"knocks", func(t *track) { t.claps(1.5, 1) }},
	{"shouts", func(t *track) { t.voice(1, 0.2) }},
	{"whistles", func(t *track) { t.whistles(1.5) }},
	{"gusts", func(t *track) { t.gusts() }},
}

// HeldOut holds the kinds that figures are reported on, with seeds from HeldOutSeed on.
var HeldOut = []Kind{
	{"applause", func(t *track) { t.claps(60, 1); t.roar(0.1) }},
	{"chant", func(t *track) { t.chant(); t.roar(0.3) }},
	{"commentary", func(t *track) { t.roar(1); t.voice(1, 0.7) }},
	{"dance", func(t *track) { t.drums(0.43); t.tune(0.215, 16, 0.6); t.voice(0.7, 0.7); t.roar(0.2) }},
	{"hymn", func(t *track) { t.tune(0.7, 0, 1); t.tune(1.4, 0, 1); t.voice(0.3, 0.5); t.roar(0.05) }},
}

// Metronome repeats exactly, so nothing tells one beat from the next.
var Metronome = Kind{"metronome", func(t *track) { t.drums(0.5) }}

// HeldOutSeed is the first seed that nothing was tuned on.
const HeldOutSeed = 1000

// Play returns the sound of a scene at its source, at sound.Rate.
func (k Kind) Play(seed uint64, seconds float64) []float32 {
	t := newTrack(rand.New(rand.NewPCG(seed, 1)), int(seconds*rate))
	k.play(t)
	return t.samples
}

// track is sound being made.
type track struct {
	*rand.Rand
	samples []float32
}

func newTrack(r *rand.Rand, samples int) *track { return &track{r, make([]float32, samples)} }

func (t *track) seconds() float64 { return float64(len(t.samples)) / rate }

func (t *track) within(low, high float64) float64 { return low + (high-low)*t.Float64() }

func (t *track) add(at, gain float64, samples []float32) {
	rest := t.samples[min(int(max(at, 0)*rate), len(t.samples)):]
	for i, v := range samples[:min(len(samples), len(rest))] {
		rest[i] += float32(gain) * v
	}
}

// roar is noise, stronger low down, that swells and falls.
func (t *track) roar(gain float64) {
	var low, level, aim float64
	for i := range t.samples {
		if i%rate == 0 {
			aim = gain * t.within(0.05, 0.2)
		}
		level += (aim - level) / rate
		low += (t.within(-3, 3) - low) * 0.35
		t.samples[i] += float32(low * level)
	}
}

func (t *track) burst(seconds, brightness float64) []float32 {
	samples, low := make([]float32, int(seconds*rate)), 0.0
	for i := range samples {
		low += (t.within(-1, 1) - low) * brightness
		left := 1 - float64(i)/float64(len(samples))
		samples[i] = float32(low * left * left)
	}
	return samples
}

func (t *track) claps(perSecond, gain float64) {
	for at := 0.0; at < t.seconds(); at += t.ExpFloat64() / perSecond {
		t.add(at, gain*t.within(0.1, 0.6), t.burst(0.03, t.within(0.3, 1)))
	}
}

// whistles are pure tones, each of its own pitch.
func (t *track) whistles(perSecond float64) {
	for at := 0.0; at < t.seconds(); at += t.ExpFloat64() / perSecond {
		samples, pitch := make([]float32, int(t.within(0.05, 0.3)*rate)), t.within(300, 3000)
		for i := range samples {
			samples[i] = float32(math.Sin(2*math.Pi*pitch*float64(i)/rate) * math.Sin(math.Pi*float64(i)/float64(len(samples))))
		}
		t.add(at, t.within(0.1, 0.5), samples)
	}
}

// gusts are bursts of noise with silence between.
func (t *track) gusts() {
	for at := 0.0; at < t.seconds(); at += t.within(0.2, 1.2) {
		t.add(at, t.within(0.2, 1), t.burst(t.within(0.05, 0.4), 1))
	}
}

// drums plays one bar of four beats over and over, sample for sample.
func (t *track) drums(beat float64) {
	hits := [][]float32{t.burst(0.2, 0.15), t.burst(0.04, 1), t.burst(0.15, 0.8), t.burst(0.04, 1)}
	for i := 0; float64(i)*beat/2 < t.seconds(); i++ {
		t.add(float64(i)*beat/2, 0.6, hits[i%len(hits)])
	}
}

// note is a sawtooth that glides from one pitch to another, through a resonance.
func note(seconds, from, to, resonance float64) []float32 {
	samples := make([]float32, int(seconds*rate))
	var phase, y1, y2 float64
	pull := 2 * 0.85 * math.Cos(2*math.Pi*resonance/rate)
	for i := range samples {
		part := float64(i) / float64(len(samples))
		if phase += (from + (to-from)*part) / rate; phase > 1 {
			phase--
		}
		y1, y2 = phase-0.5+pull*y1-0.85*0.85*y2, y1
		samples[i] = float32(0.2 * y1 * min(20*part, 1, 3*(1-part)))
	}
	return samples
}

// tune plays notes of a scale, and repeats after so many if that is not 0.
func (t *track) tune(step float64, repeat int, gain float64) {
	var notes [][]float32
	for i := 0; float64(i)*step < t.seconds(); i++ {
		if repeat > 0 && i >= repeat {
			notes = append(notes, notes[i-repeat])
		} else {
			pitch := 165 * math.Exp2(float64([]int{0, 2, 4, 5, 7, 9, 11, 12}[t.IntN(8)])/12)
			notes = append(notes, note(step, pitch, pitch, 900))
		}
		t.add(float64(i)*step, gain, notes[i])
	}
}

// voice speaks syllables for a share of the time.
func (t *track) voice(gain, share float64) {
	pitch := t.within(100, 240)
	for at := 0.0; at < t.seconds(); {
		length := t.within(0.08, 0.35)
		if t.Float64() < share {
			t.add(at, gain*t.within(0.4, 1), note(length, pitch*t.within(0.8, 1.3), pitch*t.within(0.8, 1.3), t.within(400, 2400)))
		}
		at += length + t.within(0, 0.08)
	}
}

// chant has a dozen people sing four syllables and clap, over and over, none quite in time or tune.
func (t *track) chant() {
	beat := t.within(0.35, 0.5)
	for i := 0; float64(i)*beat < t.seconds(); i++ {
		for range 12 {
			at := float64(i)*beat + 0.03*t.NormFloat64()
			if step := i % 6; step < 4 {
				pitch := []float64{196, 165, 196, 147}[step] * t.within(0.96, 1.04)
				t.add(at, 0.3, note(0.8*beat, pitch, pitch, []float64{600, 1700}[step%2]))
			} else {
				t.add(at, 0.4, t.burst(0.03, 0.8))
			}
		}
	}
}
