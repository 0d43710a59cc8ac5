package mediatest

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/sensorlog"
)

// Log writes a plain sensor log, at 50 Hz and with gravity, to a temporary
// folder. Each of shakes is one second's RMS in m/s². With a zero start, its
// times count from 0.
func Log(t testing.TB, start time.Time, shakes ...float64) string {
	t.Helper()
	const rate, wobble = 50, 4 // Hz
	var origin time.Duration
	if !start.IsZero() {
		origin = time.Duration(start.UnixNano())
	}
	samples := make([]sensorlog.Sample, rate*len(shakes))
	for i := range samples {
		x := shakes[i/rate] * math.Sqrt2 * math.Sin(2*math.Pi*wobble*float64(i)/rate)
		samples[i] = sensorlog.Sample{T: origin + time.Duration(i)*time.Second/rate, X: float32(x), Z: 9.81}
	}
	f, err := os.Create(filepath.Join(t.TempDir(), "log.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := sensorlog.WriteCSV(f, samples); err != nil {
		t.Fatal(err)
	}
	return f.Name()
}
