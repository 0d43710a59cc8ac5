package similar

import (
	"bytes"
	"image"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/media/probe"
)

// edit makes a copy as a chat app or a person might. The constants of package
// look were chosen on other edits, of generated scenes and of clips' frames.
type edit struct {
	name                     string
	left, top, right, bottom float64 // the shares cut off
	side, quality            int
}

var edits = []edit{
	{"resized to 800", 0, 0, 0, 0, 800, 85},
	{"resized to 128", 0, 0, 0, 0, 128, 85},
	{"JPEG quality 15", 0, 0, 0, 0, 1024, 15},
	{"5% off each edge", .05, .05, .05, .05, 1024, 85},
	{"10% off each edge", .1, .1, .1, .1, 1024, 85},
	{"15% off the left", .15, 0, 0, 0, 1024, 85},
	{"10% off the bottom and right", 0, 0, .1, .1, 1024, 85},
	{"12.5% off the top and bottom", 0, .125, 0, .125, 1024, 85},
	{"cropped, resized to 400, quality 40", .03, .08, .07, .02, 400, 40},
}

func (e edit) apply(t *testing.T, im image.Image) look.Look {
	w, h := float64(im.Bounds().Dx()), float64(im.Bounds().Dy())
	im = imaging.Crop(im, image.Rect(int(w*e.left), int(h*e.top), int(w*(1-e.right)), int(h*(1-e.bottom))))
	file := bytes.NewReader(mediatest.JPEG(t, imaging.Fit(im, e.side, e.side, imaging.CatmullRom), e.quality, nil))
	l, _ := lookOf(t, file, "copy.jpg")
	return l
}

// lookOf takes the way of an upload or an example. It passes over what is not a photo.
func lookOf(t *testing.T, file media.Source, name string) (look.Look, media.Facts) {
	facts, err := probe.Read(file, name, time.UTC)
	if err != nil || facts.Kind != media.Photo {
		return look.Look{}, facts
	}
	summary, err := jobs.Map(t.Context(), jobs.Look, jobs.Input{Source: file, Facts: facts})
	if err != nil {
		t.Fatal(name, err)
	}
	looks, err := look.Parse(summary)
	if err != nil {
		t.Fatal(name, err)
	}
	return looks[0], facts
}

// The distractors are the other photos, generated scenes and, to match each
// photo's colours, its mirror image and pieces of it.
func TestCopiesOfRealPhotosFindTheirOriginal(t *testing.T) {
	paths, _ := filepath.Glob(mediatest.Corpus(t, "media", "*"))
	mediatest.Program(t, "ffmpeg")
	var s Store
	var count int64
	add := func(l look.Look) media.ItemID {
		count++
		s.add(photo(count, "ana"), l)
		return photo(count, "ana").ID
	}
	for seed := range uint64(5000) {
		add(look.OfPicture(mediatest.Scene(20_000+seed, 64, 48)))
	}
	type original struct {
		name   string
		id     media.ItemID
		copies []look.Look
	}
	var originals []original
	r := rand.New(rand.NewPCG(1, 2))
	for _, path := range paths {
		file, err := media.OpenFile(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		l, facts := lookOf(t, file, filepath.Base(path))
		if facts.Kind != media.Photo {
			continue
		}
		im, err := preview.Still(t.Context(), file, facts, 1024)
		if err != nil {
			t.Fatal(path, err)
		}
		o := original{name: filepath.Base(path), id: add(l)}
		for _, e := range edits {
			o.copies = append(o.copies, e.apply(t, im))
		}
		originals = append(originals, o)
		small := imaging.Fit(im, 256, 256, imaging.Box)
		add(look.OfPicture(imaging.FlipH(small)))
		for half := small.Rect.Max.Div(2); count%20 != 0; {
			corner := image.Pt(r.IntN(half.X), r.IntN(half.Y))
			add(look.OfPicture(small.SubImage(image.Rectangle{corner, corner.Add(half)})))
		}
	}

	first, grades := 0, map[Grade]int{}
	for _, o := range originals {
		for i, l := range o.copies {
			if best := s.LookingLike(guest("ben"), Query{Event: match, Limit: 1}, l)[0]; best.ID == o.id {
				first++
				grades[best.Grade]++
			} else {
				t.Logf("missed: %s, %s", o.name, edits[i].name)
			}
		}
	}
	tried := len(originals) * len(edits)
	t.Logf("%d of %d copies of %d photos found their original first among %d pictures; grades %v", first, tried, len(originals), count, grades)
	if tried == 0 || first*100 < tried*95 {
		t.Error("that is under 95%")
	}
}
