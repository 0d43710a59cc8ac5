package score

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"
)

// shot rates a picture after adding Gaussian noise and compressing it.
func shot(t rapid.TB, im image.Image, sigma float64, jpegQuality int) float64 {
	rng, grey := rand.New(rand.NewPCG(1, 2)), image.NewGray(im.Bounds())
	draw.Draw(grey, grey.Rect, im, image.Point{}, draw.Src)
	for i, v := range grey.Pix {
		grey.Pix[i] = byte(min(max(float64(v)+sigma*rng.NormFloat64()+0.5, 0), 255))
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, grey, &jpeg.Options{Quality: jpegQuality}); err != nil {
		t.Fatal(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	var p Photo
	for _, window := range Windows(grey.Rect, WindowsPerPhoto) {
		p.Add(decoded.(*image.Gray).SubImage(window).(*image.Gray))
	}
	quality, _ := p.Quality(grey.Rect.Size())
	return quality
}

func TestNoiseIsNotSharpness(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		im := scene(rapid.Uint64().Draw(t, "seed"), 192, 96)
		blur, sigma := rapid.Float64Range(4, 10).Draw(t, "blur"), rapid.Float64Range(2, 30).Draw(t, "sigma")
		jpegQuality := rapid.IntRange(50, 100).Draw(t, "JPEG quality")
		sharp := shot(t, im, 0, jpegQuality)
		if got := shot(t, imaging.Blur(im, blur), sigma, jpegQuality); got > 0.75*sharp {
			t.Errorf("blur and noise take %.0f only to %.0f", sharp, got)
		}
		if got := shot(t, im, sigma/4, jpegQuality); got < 0.85*sharp || got > 1.15*sharp {
			t.Errorf("mild noise takes %.0f to %.0f", sharp, got)
		}
		// Harder compression than a camera's makes clumps that earn a little.
		if got := shot(t, imaging.New(192, 96, color.Gray{Y: 120}), sigma, jpegQuality); got > 0.6*sharp || jpegQuality >= 80 && got > 20 {
			t.Errorf("noise alone is rated %.0f", got)
		}
	})
}

// Each of these fills the frame, so no quiet part shows the noise to be low.
func TestFineDetailIsNotNoise(t *testing.T) {
	const side = 192
	pattern := func(level func(x, y int) int) *image.Gray {
		im := image.NewGray(image.Rect(0, 0, side, side))
		for i := range im.Pix {
			im.Pix[i] = byte(level(i%side, i/side))
		}
		return im
	}
	specks := func(w, h int) *image.Gray {
		rng, im := rand.New(rand.NewPCG(3, 4)), image.NewGray(image.Rect(0, 0, side, side))
		for range im.Pix {
			speck := image.Rect(-w, -h, 0, 0).Add(image.Pt(rng.IntN(side+w), rng.IntN(side+h)))
			draw.Draw(im, speck, image.NewUniform(color.Gray{Y: byte(60 + rng.IntN(120))}), image.Point{}, draw.Src)
		}
		return im
	}
	for name, im := range map[string]*image.Gray{
		"crowd":     specks(3, 4),
		"grass":     specks(1, 8),
		"net":       pattern(func(x, y int) int { return 60 + min(x%17, y%17, 1)*80 }),
		"diagonals": pattern(func(x, y int) int { return 60 + (x+y)/20%2*120 }),
	} {
		if got := shot(t, im, 0, 90); got < 70 {
			t.Errorf("%s: rated %.0f", name, got)
		}
	}
}
