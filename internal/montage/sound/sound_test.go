package sound_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

const slack = 25 * time.Second

func sign(samples []float32) sound.Signature { return soundtest.Take{Samples: samples}.Signature() }

func noise(seed uint64, seconds int) []float32 {
	random, samples := rand.New(rand.NewPCG(seed, 0)), make([]float32, seconds*sound.Rate)
	for i := range samples {
		samples[i] = random.Float32() - 0.5
	}
	return samples
}

func TestALagIsFoundBetweenFramesAndFromEitherSide(t *testing.T) {
	scene := noise(1, 12)
	a := sign(scene[:8*sound.Rate])
	for _, from := range []int{0, 128, 10_000, 6*sound.Rate + 77} {
		b, want := sign(scene[from:]), time.Duration(from)*time.Second/sound.Rate
		there, back := sound.Compare(a, b, -slack, slack), sound.Compare(b, a, -slack, slack)
		if !there.Sure() || (there.Lag-want).Abs() > 5*time.Millisecond || (back.Lag+there.Lag).Abs() > time.Microsecond {
			t.Errorf("got %+v and back %+v, want %v", there, back, want)
		}
	}
}

func TestALongRecordingHasABoundedSignatureThatShortOnesStillMatch(t *testing.T) {
	scene := soundtest.Tuning[0].Play(1, 18*60)
	short := soundtest.Record(scene, 1, 40, 20).Signature()
	if len(short) > 2600 {
		t.Errorf("20 s take %d bytes", len(short))
	}
	for seconds, most := range map[int]int{130: 8 << 10, 18 * 60: sound.MaxSize} {
		long := sign(scene[:seconds*sound.Rate])
		m := sound.Compare(long, short, 40*time.Second-slack, 40*time.Second+slack)
		if len(long) > most || !m.Sure() || (m.Lag-40*time.Second).Abs() > 40*time.Millisecond {
			t.Errorf("%d s: %d bytes, %+v", seconds, len(long), m)
		}
	}
}

func TestAnEvenRoarMatchesThroughAsMuchNoiseAgain(t *testing.T) {
	roar := noise(1, 15)
	for seed := range uint64(4) {
		a, b := noise(10+seed, 12), noise(20+seed, 12)
		for i := range a {
			a[i], b[i] = (a[i]+roar[i])/2, (b[i]+roar[i+3*sound.Rate])/2
		}
		if m := sound.Compare(sign(a), sign(b), -slack, slack); !m.Sure() || (m.Lag-3*time.Second).Abs() > 20*time.Millisecond {
			t.Errorf("got %+v", m)
		}
		if m := sound.Compare(sign(a), sign(noise(30+seed, 12)), -slack, slack); m.Sure() {
			t.Errorf("with another roar: %+v", m)
		}
	}
}

func TestSilencesDoNotMatch(t *testing.T) {
	quiet := make([]float32, 10*sound.Rate)
	if got := sign(quiet); len(got) != 0 {
		t.Errorf("silence has a signature of %d bytes", len(got))
	}
	a, b := sign(slices.Concat(quiet, noise(1, 2))), sign(slices.Concat(quiet, noise(2, 2)))
	if m := sound.Compare(a, b, -slack, slack); len(a) == 0 || m.Sure() {
		t.Errorf("two clips that begin in silence: %d bytes, %+v", len(a), m)
	}
}

func TestABeatThatRepeatsExactlyIsNotGuessedAt(t *testing.T) {
	scene := soundtest.Metronome.Play(1, 40)
	for seed := range uint64(6) {
		a, b := soundtest.Record(scene, seed, 2, 15), soundtest.Record(scene, seed+10, 4.3+3*float64(seed), 15)
		if m := sound.Compare(a.Signature(), b.Signature(), -slack, slack); m.Sure() && (m.Lag-b.Start+a.Start).Abs() > 40*time.Millisecond {
			t.Errorf("got %+v, and the truth is %v", m, b.Start-a.Start)
		}
	}
}

func TestAnyBytesCanBeCompared(t *testing.T) {
	signature := rapid.Custom(func(t *rapid.T) sound.Signature {
		size := rapid.SampledFrom([]int{0, 1, 119, 120, 124, 128, 1000, 4100, 4101}).Draw(t, "size")
		s := slices.Repeat(rapid.SliceOfN(rapid.Byte(), 7, 7).Draw(t, "bytes"), size/7+2)[:size+1]
		s[0] = rapid.SampledFrom([]byte{0, 3, 4, 8, 16, 32, 64}).Draw(t, "bands")
		return s
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := signature.Draw(t, "a"), signature.Draw(t, "b")
		from := time.Duration(rapid.IntRange(-60, 60).Draw(t, "from")) * time.Second
		m := sound.Compare(a, b, from, from+slack)
		if !(m.Weight >= 0) || m.Sure() && (m.Lag < from-2*sound.Hop || m.Lag > from+slack+2*sound.Hop) {
			t.Fatalf("got %+v", m)
		}
	})
}
