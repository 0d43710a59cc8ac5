package align_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

// Each real recording of three seconds or more is a scene, of which six phones
// take two thirds each. The recordings are short, and mostly wind and the hum of
// a room. They must meet the target with 15 dB less noise than the generated
// scenes have. With all of it they miss the target, and must not be misplaced.
func TestRealSoundAligns(t *testing.T) {
	paths, _ := filepath.Glob(mediatest.Corpus(t, "media", "*"))
	if !soaking() {
		t.Skip("HYRAX_SOAK is not set")
	}
	var recordings [][]float32
	for _, path := range paths {
		if slices.Contains([]string{".mp4", ".mov", ".m4a", ".3gp", ".webm"}, filepath.Ext(path)) && listen(t, path).Length() >= 3*time.Second {
			recordings = append(recordings, decode(t, path))
		}
	}
	for _, less := range []float64{0, 15, 30} {
		var scenes [][]heard
		for i, scene := range recordings {
			seconds, takes := float64(len(scene))/sound.Rate, make([]soundtest.Take, 6)
			for j := range takes {
				takes[j] = soundtest.RecordQuieter(scene, soundtest.HeldOutSeed+uint64(10*i+j), seconds*float64(j)/15, seconds*2/3, less)
			}
			scenes = append(scenes, hear(t, takes, true))
		}
		var s score
		s.add(scenes)
		t.Logf("%d recordings, %v dB less noise: %v", len(scenes), less, s)
		if less > 0 && s.right.percent() < target {
			t.Errorf("with %v dB less noise, want %v%% right", less, target)
		}
		if s.wrong.percent() >= 1 || s.unrelated.percent() >= 1 {
			t.Errorf("with %v dB less noise, want under 1%% misplaced, and under 1%% of unrelated pairs matched", less)
		}
	}
}

func decode(t *testing.T, path string) []float32 {
	raw, err := os.ReadFile(mediatest.FFmpeg(t, "samples", "-i", path, "-map", "0:a:0", "-af", "aresample=async=1:first_pts=0", "-ac", "1", "-ar", fmt.Sprint(sound.Rate), "-f", "f32le"))
	samples := make([]float32, len(raw)/4)
	if err == nil {
		_, err = binary.Decode(raw, binary.LittleEndian, samples)
	}
	if err != nil {
		t.Fatal(err)
	}
	return samples
}
