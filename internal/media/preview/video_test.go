package preview

import (
	"fmt"
	"image"
	"os/exec"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// air notes which 256 KiB chunks of a file are read.
type air struct {
	media.Source
	chunks map[int64]bool
}

func (a air) ReadAt(p []byte, at int64) (int, error) {
	for chunk := at >> 18; chunk <= (at+int64(len(p))-1)>>18; chunk++ {
		a.chunks[chunk] = true
	}
	return a.Source.ReadAt(p, at)
}

func TestPosterReadsFewRanges(t *testing.T) {
	// Each frame is about half a chunk.
	second := generate(t, "a.mp4", "testsrc2=s=640x360:d=1,noise=alls=30:allf=t", "-c:v libx264 -preset ultrafast -bf 2 -qp 24")
	version, err := exec.CommandContext(t.Context(), "ffmpeg", "-version").Output()
	must(t, err)
	limit := 4
	if !regexp.MustCompile(`^ffmpeg version n?[56]\.`).Match(version) {
		limit += 6 // from version 7 it queues a dozen frames ahead of the decoder
	}
	for _, flags := range []string{"+faststart", "-faststart"} {
		f, facts := open(t, mediatest.FFmpeg(t, "long.mp4", "-stream_loop", "19", "-i", second, "-c", "copy", "-movflags", flags))
		src := air{f, map[int64]bool{}}
		look(t, src, facts)
		t.Logf("%s: %d chunks of %d MB", flags, len(src.chunks), f.Size()>>20)
		if f.Size() < 50e6 || len(src.chunks) > limit {
			t.Errorf("%s: read %d chunks of %d bytes", flags, len(src.chunks), f.Size())
		}
	}
}

func TestPosterSkipsAFadeIn(t *testing.T) {
	f, facts := open(t, generate(t, "a.mp4", "color=white:s=64x64:d=3,fade=in:d=0.5", "-g 25"))
	if got := look(t, f, facts).At(9, 9); !near(got, [3]int{255, 255, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestShakenClipsRankLower(t *testing.T) {
	for _, pattern := range []string{"testsrc", "testsrc2"} {
		var q []float64
		for _, jitter := range []int{0, 2, 8, 30} {
			graph := fmt.Sprintf("%s=s=704x424:r=30:d=1,crop=640:360:32+%d*(2*random(0)-1):32+%[2]d*(2*random(0)-1),format=yuv420p", pattern, jitter)
			f, facts := open(t, generate(t, "a.mp4", graph, "-preset ultrafast"))
			r, err := Rate(t.Context(), f, facts)
			must(t, err)
			q = append(q, r.Quality)
		}
		if t.Logf("%s: %.0f", pattern, q); q[0] < 95 || q[1] > q[0]-20 || q[2] > q[1]-15 || q[3] > q[2]-5 {
			t.Errorf("%s is out of order", pattern)
		}
	}
}

func TestGrainDoesNotHideABlurredClip(t *testing.T) {
	rate := func(blur int) float64 {
		graph := fmt.Sprintf("testsrc2=s=640x360:d=0.5,gblur=sigma=%d,noise=c0s=15:c0f=t", blur)
		f, facts := open(t, generate(t, "a.mp4", graph, "-preset ultrafast"))
		r, err := Rate(t.Context(), f, facts)
		must(t, err)
		return r.Quality
	}
	if sharp, blurred := rate(0), rate(8); sharp < 85 || blurred > 40 {
		t.Errorf("sharp %.0f, blurred %.0f", sharp, blurred)
	}
}

func TestLongClipsAreSampled(t *testing.T) {
	f, facts := open(t, generate(t, "a.mp4", "testsrc2=s=96x64:r=5:d=60", "-preset ultrafast"))
	r, err := Rate(t.Context(), f, facts)
	must(t, err)
	if len(r.Curve) != 60 || r.Curve[0] != media.Unmeasured || r.Curve[55] > 100 {
		t.Errorf("curve %v", r.Curve)
	}
	rapid.Check(t, func(t *rapid.T) {
		length, side := rapid.IntRange(0, 1e5).Draw(t, "length"), rapid.IntRange(1, 8000).Draw(t, "side")
		end, total := 0, 0
		for _, s := range sample(length, image.Pt(side, side)) {
			if s.start < end || s.start > length || s.seconds < minStretch {
				t.Fatalf("stretch %v after %d", s, end)
			}
			end, total = s.start+s.seconds, total+s.seconds
		}
		if total > maxSeconds {
			t.Fatalf("%d seconds", total)
		}
	})
}
