package score

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// scene draws overlapping boxes of middling greys.
func scene(seed uint64, w, h int) *image.Gray {
	rng, im := rand.New(rand.NewPCG(seed, 0)), image.NewGray(image.Rect(0, 0, w, h))
	for range w * h / 40 {
		box := image.Rect(0, 0, 4+rng.IntN(30), 4+rng.IntN(30)).Add(image.Pt(rng.IntN(w+20)-20, rng.IntN(h+20)-20)).Intersect(im.Rect)
		level := byte(40 + rng.IntN(160))
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				im.Pix[y*w+x] = level
			}
		}
	}
	return im
}

func photoQuality(im *image.NRGBA, gain float64) float64 {
	grey := image.NewGray(im.Rect)
	for i := range grey.Pix {
		grey.Pix[i] = byte(min(float64(im.Pix[4*i])*gain, 255))
	}
	var p Photo
	p.Add(grey)
	quality, _ := p.Quality(im.Rect.Size())
	return quality
}

func TestWorsePhotosRankLower(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		im := imaging.Clone(scene(rapid.Uint64().Draw(t, "seed"), 128, 96))
		sigma, gain := rapid.Float64Range(0.1, 2).Draw(t, "sigma"), rapid.Float64Range(1.2, 1.8).Draw(t, "gain")
		for fault, q := range map[string][2]float64{
			"blur":  {photoQuality(imaging.Blur(im, sigma), 1), photoQuality(imaging.Blur(im, 1.5*sigma+1), 1)},
			"dark":  {photoQuality(im, 1/gain), photoQuality(im, 0.5/gain)},
			"burnt": {photoQuality(im, gain), photoQuality(im, 2*gain)},
		} {
			if q[0] > 100 || q[1] < 0 || q[1] > 0.9*q[0] {
				t.Errorf("more %s takes %.1f to %.1f", fault, q[0], q[1])
			}
		}
	})
}

func TestWindowsLieInsideAndApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(1, 20000)
		picture := image.Rect(0, 0, side.Draw(t, "w"), side.Draw(t, "h")).Add(image.Pt(7, 9))
		windows := Windows(picture, WindowsPerPhoto)
		if len(windows) == 0 || len(windows) > WindowsPerPhoto {
			t.Fatalf("%d windows", len(windows))
		}
		for i, w := range windows {
			if w.Empty() || !w.In(picture) || i > 0 && w.Overlaps(windows[i-1]) {
				t.Fatalf("window %d is %v", i, w)
			}
		}
	})
}

// film rates a second of a camera that pans and jitters by so many pixels a
// frame, while something jumps about in the scene.
func film(seed uint64, pan, jitter int) float64 {
	world, rng := scene(seed, 320, 160), rand.New(rand.NewPCG(seed, 1))
	var (
		s     Stretch
		times []float64
		c     Clip
	)
	for i := range 12 {
		im := image.NewGray(image.Rect(0, 0, 160, 96))
		from := image.Pt(20+i*pan+jitter*(rng.IntN(3)-1), 20+jitter*(rng.IntN(3)-1))
		for y := range 96 {
			copy(im.Pix[y*160:][:160], world.Pix[world.PixOffset(from.X, from.Y+y):])
		}
		draw.Draw(im, image.Rect(60, 30, 90, 60).Add(image.Pt(rng.IntN(9), 0)), image.NewUniform(color.White), image.Point{}, draw.Src)
		s.Add(im)
		times = append(times, float64(i)/12)
	}
	c.Add(&s, 0, times)
	return c.Rating(1).Quality
}

func TestOnlyJitterIsShake(t *testing.T) {
	for seed := range uint64(10) {
		pan := int(seed % 5)
		if steady, shaky, shakier := film(seed, pan, 0), film(seed, pan, 1), film(seed, pan, 4); steady < 90 || shaky > steady-20 || shakier > shaky-15 {
			t.Errorf("panning by %d: %.0f, %.0f, %.0f", pan, steady, shaky, shakier)
		}
	}
}

func TestNoEvidenceNoRating(t *testing.T) {
	var c Clip
	if r := c.Rating(5); r.Rated() {
		t.Errorf("no frames gave %v", r)
	}
	var s Stretch
	s.Add(image.NewGray(image.Rect(0, 0, 1, 1)))
	s.Add(image.NewGray(image.Rect(0, 0, 1, 1)))
	c.Add(&s, 1, []float64{0, 0.5})
	if r := c.Rating(3); string(r.Curve) != string([]byte{media.Unmeasured, 0, media.Unmeasured}) {
		t.Errorf("one black second gave %v", r)
	}
}
