package soundtest

import (
	"math"
	"math/rand/v2"
	"time"

	"hyraxtube/internal/montage/sound"
)

// Take is what one phone recorded of a scene.
type Take struct {
	// Start is when it truly began, from the start of the scene, and Clock when
	// the phone says that it did.
	Start, Clock time.Duration
	Samples      []float32
}

// Length returns how long the take runs.
func (t Take) Length() time.Duration { return time.Duration(len(t.Samples)) * time.Second / rate }

// Signature returns the take's signature.
func (t Take) Signature() sound.Signature {
	l := sound.NewListener()
	l.Hear(t.Samples)
	return l.Signature()
}

// Record returns a take of a stretch of a scene, in seconds. The phone has its
// own place in the hall, neighbours, microphone and clock:
//
//   - reverberation of 0.3 to 1.5 s, from 10 dB under the direct sound to 3 dB over;
//   - an echo 60 to 300 ms late, at up to 60%;
//   - noise and a talker that no other phone hears, from 15 dB under the scene to level with it;
//   - a band that starts at 80 to 400 Hz and ends at 2 to 4 kHz, and a limiter;
//   - a clock up to 10 s wrong.
func Record(scene []float32, seed uint64, start, seconds float64) Take {
	return RecordQuieter(scene, seed, start, seconds, 0)
}

// RecordQuieter is Record with so many decibels less of the noise and the talker.
func RecordQuieter(scene []float32, seed uint64, start, seconds, less float64) Take {
	t := newTrack(rand.New(rand.NewPCG(seed, 2)), int(seconds*rate))
	from := int(start * rate)
	arrive := func(delay, gain float64) {
		at := from - int(delay*rate)
		t.add(float64(-at)/rate, gain, scene[min(max(at, 0), len(scene)):])
	}
	arrive(0, 1)
	arrive(t.within(0.06, 0.3), t.within(0, 0.6))
	const reflections = 48
	decay, wet := t.within(0.3, 1.5), decibels(t.within(-10, 3))
	for range reflections { // their energy falls by 60 dB over the decay
		arrive(0.005+t.ExpFloat64()*decay/13.8, math.Copysign(wet/math.Sqrt(reflections), t.within(-1, 1)))
	}

	own := newTrack(t.Rand, len(t.samples))
	own.roar(1)
	own.voice(1, 0.5)
	t.add(0, decibels(t.within(-15, 0)-less)*loudness(t.samples)/loudness(own.samples), own.samples)

	t.microphone()
	began := time.Duration(from) * time.Second / rate
	return Take{began, began + time.Duration(t.within(-10, 10)*float64(time.Second)), t.samples}
}

// Crowd returns takes of 8 to 30 s, anywhere in a scene that is longer than that.
func Crowd(scene []float32, seed uint64, count int) []Take {
	t, takes := &track{rand.New(rand.NewPCG(seed, 3)), scene}, make([]Take, count)
	for i := range takes {
		seconds := t.within(8, 30)
		takes[i] = Record(scene, t.Uint64(), t.within(0, t.seconds()-seconds), seconds)
	}
	return takes
}

func (t *track) microphone() {
	pole := func(hertz float64) float64 { return 1 - math.Exp(-2*math.Pi*hertz/rate) }
	bass, treble := pole(t.within(80, 400)), pole(t.within(2000, 4000))
	drive, gain := t.within(0.1, 0.8)/loudness(t.samples), t.within(0.05, 0.9)
	var low, high float64
	for i, v := range t.samples {
		low += (float64(v) - low) * bass
		high += (float64(v) - low - high) * treble
		x := high * drive
		t.samples[i] = float32(gain * x / math.Sqrt(1+x*x))
	}
}

func decibels(db float64) float64 { return math.Pow(10, db/20) }

func loudness(samples []float32) float64 {
	var sum float64
	for _, v := range samples {
		sum += float64(v * v)
	}
	return math.Sqrt(sum / float64(len(samples)))
}
