package jobs

import (
	"math"
	"reflect"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/sensorlog"
)

func TestReduceQuality(t *testing.T) {
	picture := media.Rating{Source: media.Picture, Quality: 90, Curve: []byte{90, media.Unmeasured}}
	sensed := media.Rating{Source: media.Accelerometer, Quality: 40, Curve: []byte{30, 50}}
	again := media.Rating{Source: media.Accelerometer, Quality: 10, Curve: []byte{10}}
	var none media.Rating
	for name, c := range map[string]struct {
		had, result, want media.Rating
		refused           bool
	}{
		"a first rating":         {none, picture, picture, false},
		"a log arrives":          {picture, sensed, sensed, false},
		"a longer log arrives":   {sensed, again, again, false},
		"a picture after a log":  {sensed, picture, sensed, false},
		"nothing was measured":   {picture, none, picture, false},
		"over the scale":         {picture, media.Rating{Source: media.Accelerometer, Quality: 101}, picture, true},
		"not a number":           {none, media.Rating{Source: media.Picture, Quality: math.NaN()}, none, true},
		"a curve over the scale": {none, media.Rating{Source: media.Picture, Curve: []byte{101}}, none, true},
		"a curve past the end":   {none, media.Rating{Source: media.Picture, Curve: make([]byte, 60)}, none, true},
		"an unknown source":      {none, media.Rating{Source: "guess"}, none, true},
	} {
		it := media.Item{Rating: c.had}
		it.Duration = 2 * time.Second
		if got, err := ReduceQuality(it, encodeRating(c.result)); !reflect.DeepEqual(got, c.want) || (err != nil) != c.refused {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAGoProIsRatedFromItsOwnTrackAndNotFromThePhoneBesideIt(t *testing.T) {
	f, err := media.OpenFile(mediatest.Corpus(t, "media", "gopro-max-gpmf.mp4"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	facts, err := probe.Read(f, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	still := make([]sensorlog.Sample, 600)
	for i := range still {
		still[i].T = time.Duration(i) * 20 * time.Millisecond
	}
	got, err := Rate(t.Context(), Input{Source: f, Facts: facts, Motion: still})
	if err != nil || got.Source != media.Accelerometer || got.Quality > 90 || len(got.Curve) != 11 {
		t.Errorf("got %+v, %v", got, err)
	}
}
