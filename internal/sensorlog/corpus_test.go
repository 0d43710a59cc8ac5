package sensorlog_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/sensorlog"
)

func readFile(t *testing.T, path string) *sensorlog.Log {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	log, err := read(path, string(content))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestRealExports(t *testing.T) {
	dir := mediatest.Corpus(t, "sensors", "formats")
	var expected []struct {
		File      string    `json:"file"`
		Format    string    `json:"format"`
		Samples   int       `json:"samples"`
		Duration  float64   `json:"duration"`
		Start     time.Time `json:"start"`
		Magnitude float64   `json:"mean_magnitude"`
	}
	list, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil || json.Unmarshal(list, &expected) != nil || len(expected) == 0 {
		t.Fatalf("cannot read expected.json: %v", err)
	}
	for _, want := range expected {
		t.Run(want.File, func(t *testing.T) {
			log := readFile(t, filepath.Join(dir, want.File))
			if log.Format != want.Format || log.Len() != want.Samples || !log.Start.Truncate(time.Millisecond).Equal(want.Start) {
				t.Errorf("got %s, %d samples from %v; want %+v", log.Format, log.Len(), log.Start, want)
			}
			near(t, "duration", log.Duration().Seconds(), want.Duration, 0.001)
			var magnitude float64
			for _, s := range log.Samples {
				magnitude += math.Sqrt(float64(s.X*s.X+s.Y*s.Y+s.Z*s.Z)) / float64(len(log.Samples))
			}
			near(t, "mean magnitude", magnitude, want.Magnitude, 0.0001)
		})
	}
}

func TestRealMotionRanks(t *testing.T) {
	var roughest float64 // of the calmer activity
	for _, activity := range []string{"still", "walk", "run"} {
		paths, _ := filepath.Glob(mediatest.Corpus(t, "sensors", "motion", activity+"-*.csv"))
		var shakes []float64
		for _, path := range paths {
			shakes = append(shakes, measure(t, readFile(t, path).Samples, 0, 10*second).RMS)
		}
		if len(shakes) == 0 || slices.Min(shakes) <= roughest {
			t.Fatalf("%s measures %v, want all over %v", activity, shakes, roughest)
		}
		roughest = slices.Max(shakes)
	}
}
