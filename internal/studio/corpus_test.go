package studio

import (
	"encoding/json"
	"math"
	"os"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestCorpus(t *testing.T) {
	for _, folder := range []string{"media", "awkward"} {
		var files []struct {
			File  string
			Error any
		}
		if err := json.Unmarshal(must(os.ReadFile(mediatest.Corpus(t, folder, "expected.json"))), &files); err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			if f.Error != nil {
				continue
			}
			t.Run(f.File, func(t *testing.T) {
				in := read(t, mediatest.Corpus(t, folder, f.File))
				out := render(t, in, Order{Size: Full})
				if (out.Duration - in.Duration).Abs() > 250*time.Millisecond {
					t.Errorf("the rendition lasts %v, and the original %v", out.Duration, in.Duration)
				}
				shape := func(f file) float64 { return float64(f.Width) / float64(f.Height) }
				if in.Kind != media.Audio && math.Abs(shape(out)/shape(in)-1) > 0.02 {
					t.Errorf("the rendition is %d×%d, and the original %d×%d", out.Width, out.Height, in.Width, in.Height)
				}
			})
		}
	}
}
