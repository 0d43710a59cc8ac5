package look

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestDistancesMeanWhatTheirNamesSay(t *testing.T) {
	for seed := range uint64(8) {
		scene := mediatest.Scene(seed, 320, 240)
		probe := NewProbe(OfPicture(scene))
		for _, c := range []struct {
			name        string
			picture     image.Image
			least, most float64
		}{
			{"resized", imaging.Resize(scene, 150, 0, imaging.Box), 0, Copy},
			{"on its side", imaging.Rotate90(scene), 0, Copy},
			{"upside down", imaging.Rotate180(scene), 0, Copy},
			{"lightly cropped", imaging.Crop(scene, image.Rect(16, 0, 310, 228)), Copy / 2, Close},
			{"unrelated", mediatest.Scene(seed+100, 320, 240), Alike, math.Inf(1)},
		} {
			l, err := Of(mediatest.JPEG(t, c.picture, 70, nil))
			if d := probe.Distance(&l); err != nil || d < c.least || d > c.most {
				t.Errorf("scene %d, %s: distance %.0f, want %.0f to %.0f; error %v", seed, c.name, d, c.least, c.most, err)
			}
		}
	}
}

// A phone may send any bytes that Parse takes.
func drawLook(t *rapid.T) Look {
	sketch := rapid.SliceOfN(rapid.ByteMax(maxValue), sketchSize, sketchSize).Draw(t, "sketch")
	looks, err := Parse(append(sketch, rapid.SliceOfN(rapid.Byte(), shapeSize, shapeSize).Draw(t, "shape")...))
	if err != nil {
		t.Fatal(err)
	}
	return looks[0]
}

func TestAnyLooksCompare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawLook(t), drawLook(t)
		if again, err := Parse(append(a.Bytes(), b.Bytes()...)); !slices.Equal(again, []Look{a, b}) || err != nil {
			t.Fatalf("%v came back as %v, %v", a, again, err)
		}
		sum, probe := 0, NewProbe(a)
		for i, v := range a.Sketch.values() {
			w := b.Sketch.values()[i]
			sum += int(max(v, w) - min(v, w))
		}
		if got := a.Sketch.Distance(&b.Sketch); got != sum {
			t.Fatalf("the sketches are %d apart, want %d", got, sum)
		}
		rough, limit := probe.Rough(&b.Sketch, math.MaxInt), rapid.IntRange(0, 2000).Draw(t, "limit")
		if got := probe.Rough(&b.Sketch, limit); min(got, limit) != min(rough, limit) {
			t.Fatalf("under a limit of %d, Rough gives %d in place of %d", limit, got, rough)
		}
		if d := probe.Distance(&b); !(d >= float64(rough)) || math.IsInf(d, 0) || probe.Distance(&a) != 0 {
			t.Fatalf("distance %v, rough %d, from itself %v", d, rough, probe.Distance(&a))
		}
	})
}

func TestRefusesWhatIsNoLook(t *testing.T) {
	vast := mediatest.JPEG(t, image.NewGray(image.Rect(0, 0, 8, 5000)), 50, nil)
	whole := mediatest.JPEG(t, mediatest.Scene(1, 64, 48), 50, nil)
	for _, preview := range [][]byte{nil, []byte("text"), vast, whole[:len(whole)-100]} {
		if _, err := Of(preview); !errors.Is(err, media.ErrUnreadable) {
			t.Errorf("a preview of %d bytes: %v", len(preview), err)
		}
	}
	for _, encoded := range [][]byte{nil, make([]byte, Size+1), make([]byte, (MaxFrames+1)*Size), append([]byte{maxValue + 1}, make([]byte, Size-1)...)} {
		if _, err := Parse(encoded); !errors.Is(err, media.ErrInvalid) {
			t.Errorf("%x: %v", encoded, err)
		}
	}
}
