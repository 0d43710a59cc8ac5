package sensorlog_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/sensorlog"
)

const second = time.Second

// motion gives the acceleration at a time in seconds.
type motion func(t float64) (x, y, z float64)

func sway(hertz, amplitude, phase float64) motion {
	return func(t float64) (x, y, z float64) { return amplitude * math.Sin(2*math.Pi*hertz*t+phase), 0, 9.81 }
}

func (m motion) at(t float64) sensorlog.Sample {
	x, y, z := m(t)
	return sensorlog.Sample{T: time.Duration(math.Round(t * 1e9)), X: float32(x), Y: float32(y), Z: float32(z)}
}

func (m motion) record(rate, seconds float64) []sensorlog.Sample {
	samples := make([]sensorlog.Sample, int(rate*seconds))
	for i := range samples {
		samples[i] = m.at(float64(i) / rate)
	}
	return samples
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func measure(t fataler, samples []sensorlog.Sample, from, to time.Duration) sensorlog.Shake {
	t.Helper()
	shake, ok := sensorlog.Measure(samples, from, to)
	if !ok {
		t.Fatalf("[%v, %v) was not measured", from, to)
	}
	return shake
}

func near(t fataler, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.5f, want %.5f ± %.5f", what, got, want, tolerance)
	}
}

func TestSineMeasuresItsRMSAtAnyRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := sway(rapid.Float64Range(2, 6).Draw(t, "hertz"), 2, rapid.Float64Range(0, 7).Draw(t, "phase"))
		rate, seconds := rapid.Float64Range(15, 500).Draw(t, "rate"), rapid.IntRange(4, 70).Draw(t, "seconds")
		shake := measure(t, m.record(rate, float64(seconds)), 0, time.Duration(seconds)*second)
		near(t, "shake", shake.RMS, math.Sqrt2, 0.05*math.Sqrt2)
	})
}

func TestUnevenAndRepeatedStamps(t *testing.T) {
	m := sway(3, 2, 0)
	for _, rate := range []float64{15, 50, 500} {
		random := rand.New(rand.NewPCG(1, 2))
		var uneven []sensorlog.Sample
		for at := 0.0; at < 20; at += (0.2 + 1.6*random.Float64()) / rate {
			uneven = append(uneven, m.at(at))
		}
		near(t, "uneven", measure(t, uneven, 0, 20*second).RMS, math.Sqrt2, 0.05*math.Sqrt2)

		batched := m.record(rate, 20)
		for i := range batched {
			batched[i].T = batched[i].T.Truncate(200 * time.Millisecond)
		}
		near(t, "batched", measure(t, batched, 0, 20*second).RMS, math.Sqrt2, 0.05)
	}
}

func TestGravityAndRotationChangeNothing(t *testing.T) {
	m := motion(func(t float64) (x, y, z float64) { return math.Sin(11 * t), math.Cos(29 * t), math.Sin(47*t) / 2 })
	want := measure(t, m.record(100, 3), 0, 3*second).RMS
	rapid.Check(t, func(t *rapid.T) {
		sin, cos := math.Sincos(rapid.Float64Range(0, 7).Draw(t, "angle"))
		g := rapid.Float64Range(-10, 10).Draw(t, "gravity")
		turned := motion(func(t float64) (x, y, z float64) {
			x, y, z = m(t)
			return y, cos*x - sin*(z+g), sin*x + cos*(z+g)
		})
		near(t, "shake", measure(t, turned.record(100, 3), 0, 3*second).RMS, want, 1e-4)
	})
}

func TestWhatIsNotShake(t *testing.T) {
	for name, c := range map[string]struct {
		motion
		atMost float64
	}{
		"gravity":      {sway(0, 0, 0), 1e-9},
		"a loud bass":  {sway(40, 1, 0), 0.03},
		"a slow drift": {sway(0.1, 2, 0), 0.02},
		"a smooth tilt": {func(t float64) (x, y, z float64) {
			return 9.81 * math.Sin(t/4), 0, 9.81 * math.Cos(t/4)
		}, 0.03},
	} {
		near(t, name, measure(t, c.record(200, 8), 0, 8*second).RMS, 0, c.atMost)
	}
}

func TestNothingLeaksInFromOutside(t *testing.T) {
	samples := sway(4, 0.1, 0).record(100, 9)
	want := measure(t, samples, 3*second, 6*second).RMS
	for i, s := range sway(5, 50, 1).record(100, 9) {
		if s.T < 3*second || s.T >= 6*second {
			samples[i] = s
		}
	}
	near(t, "shake", measure(t, samples, 3*second, 6*second).RMS, want, 0)
}

func TestHalfASecond(t *testing.T) {
	for _, rate := range []float64{15, 50, 500} {
		for phase := range 6 {
			shake := measure(t, sway(4, 2, float64(phase)).record(rate, 2), second, 3*second/2)
			near(t, "shake", shake.RMS, math.Sqrt2, 0.2)
			near(t, "its only second", shake.PerSecond[0], shake.RMS, 1e-9)
		}
	}
}

func TestCurve(t *testing.T) {
	samples := sway(0, 0, 0).record(100, 10.5)
	copy(samples[300:400], sway(5, 4, 0).record(100, 4)[300:])
	samples = slices.Delete(samples, 700, 800)
	curve := measure(t, samples, 0, 21*second/2).PerSecond
	if len(curve) != 11 {
		t.Fatalf("curve is %v, want 11 seconds", curve)
	}
	for i, got := range curve {
		switch i {
		case 3:
			near(t, "the rough second", got, 4/math.Sqrt2, 0.1)
		case 7:
			if !math.IsNaN(got) {
				t.Errorf("the missing second is %v", got)
			}
		default:
			near(t, "a calm second", got, 0, 0.25)
		}
	}
}

func TestRefusesToGuess(t *testing.T) {
	m := sway(2, 1, 0)
	for name, c := range map[string]struct {
		samples  []sensorlog.Sample
		from, to time.Duration
	}{
		"no samples":    {nil, 0, second},
		"empty window":  {m.record(100, 2), second, second},
		"half covered":  {m.record(100, 5), 0, 10 * second},
		"too sparse":    {m.record(3, 10), 0, 10 * second},
		"an instant":    {m.record(100, 2), 0, second / 10},
		"a single time": {make([]sensorlog.Sample, 100), 0, second},
		"all of time":   {m.record(100, 2), math.MinInt64, math.MaxInt64},
	} {
		if shake, ok := sensorlog.Measure(c.samples, c.from, c.to); ok {
			t.Errorf("%s: measured %v", name, shake.RMS)
		}
	}
}

func TestWholeLogLeavesGapsOut(t *testing.T) {
	log := sensorlog.Log{Samples: sway(3, 2, 0).record(50, 10)}
	for i := range log.Samples[250:] {
		log.Samples[250+i].T += 900 * 24 * time.Hour
	}
	shake, ok := log.Shake()
	if !ok || len(shake.PerSecond) != 10 {
		t.Fatalf("got %d seconds and %v, want 10", len(shake.PerSecond), ok)
	}
	near(t, "shake", shake.RMS, math.Sqrt2, 0.03)
}

func TestSteadinessScale(t *testing.T) {
	for _, c := range []struct{ shake, low, high float64 }{{0, 100, 100}, {0.03, 95, 100}, {0.3, 70, 85}, {1.8, 30, 45}, {9, 8, 12}, {1000, 0.01, 1}} {
		got := sensorlog.Steadiness(c.shake)
		if got < c.low || got > c.high || sensorlog.Steadiness(c.shake+1e-6) >= got {
			t.Errorf("Steadiness(%v) is %v, want %v to %v and falling", c.shake, got, c.low, c.high)
		}
	}
}

func BenchmarkMeasure(b *testing.B) {
	samples := sway(3, 2, 0).record(100, 10)
	for b.Loop() {
		measure(b, samples, 0, 10*second)
	}
}
