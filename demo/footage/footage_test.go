package footage

import (
	"bytes"
	"math"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/sensorlog"
)

var goal = NewPlay(1, time.Date(2026, 6, 14, 19, 0, 0, 0, time.UTC), Goal, Reds)

func write(t *testing.T, take Take) (*media.File, media.Facts) {
	t.Helper()
	mediatest.Program(t, "ffmpeg")
	path := filepath.Join(t.TempDir(), take.Name())
	if err := take.Write(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	file, err := media.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	facts, err := probe.Read(file, take.Name(), time.FixedZone("not UTC", 7200))
	if err != nil {
		t.Fatal(err)
	}
	return file, facts
}

func TestFilesStateTheirTake(t *testing.T) {
	camera := Camera{Seat: Seat{North, 'F', 30}, Portrait: true, Span: 30}
	for _, take := range []Take{{camera, goal, 3, 4}, {camera, goal, 5, 5}} {
		_, facts := write(t, take)
		length := time.Duration(take.To-take.From) * time.Second
		if !facts.Start.Equal(take.Start()) || facts.Duration.Round(100*time.Millisecond) != length || facts.Width >= facts.Height {
			t.Errorf("%s: got %+v, want a portrait of %v from %v", take.Name(), facts, length, take.Start())
		}
		lat, lon := camera.Seat.Place()
		if !take.IsPhoto() && (facts.Place == nil || facts.Place.Distance(media.Point{Lat: lat, Lon: lon}) > 2) {
			t.Errorf("%s: shot at %v, want %v, %v", take.Name(), facts.Place, lat, lon)
		}
	}
}

func TestPictureAndLogRateAlike(t *testing.T) {
	for _, shake := range []float64{0.04, 0.4, 1.5} {
		take := Take{Camera{Seat: Seat{South, 'K', 10}, Span: 40, Shake: shake}, goal, 1, 4}
		file, facts := write(t, take)
		byPicture, err := preview.Rate(t.Context(), file, facts)
		if err != nil {
			t.Fatal(err)
		}
		csv := bytes.NewReader(take.Log())
		log, err := sensorlog.Read(csv, csv.Size(), "log.csv", time.UTC)
		if err != nil {
			t.Fatal(err)
		}
		from := facts.Start.Sub(log.Start)
		felt, ok := sensorlog.Measure(log.Samples, from, from+facts.Duration)
		byLog := sensorlog.Steadiness(felt.RMS)
		t.Logf("shake %v: %.0f by the picture, %.0f by the log", shake, byPicture.Quality, byLog)
		if !ok || math.Abs(byPicture.Quality-byLog) > 15 {
			t.Error("the ratings disagree")
		}
	}
}

func TestTheSteadiestHandChanges(t *testing.T) {
	steadiest := map[int]bool{}
	for second := range Seconds {
		best, least := 0, math.Inf(1)
		for i, shake := range []float64{0.1, 0.25, 0.3, 0.4} {
			hand, felt := Take{Camera{Seat: Seat{South, 'K' + rune(i), 0}, Shake: shake}, goal, 0, Seconds}.hand(), 0.0
			for step := range 50 {
				a := hand.acceleration(float64(second) + float64(step)/50)
				felt += a.x*a.x + a.y*a.y + a.z*a.z
			}
			if felt < least {
				best, least = i, felt
			}
		}
		steadiest[best] = true
	}
	if len(steadiest) < 2 {
		t.Errorf("only %v is ever the steadiest, so a cut has nothing to choose", steadiest)
	}
}

func TestTakesOfOnePlayShareItsSound(t *testing.T) {
	north, east := Camera{Seat: Seat{North, 'F', 30}}, Camera{Seat: Seat{East, 'P', 12}}
	early, late := Take{north, goal, 1, 6}.sound(), Take{east, goal, 3, 8}.sound()
	other := Take{east, NewPlay(2, goal.Start, Goal, Reds), 3, 8}.sound()

	if c := correlation(early[2*sampleRate:], late); c < 0.6 || c > 0.99 {
		t.Errorf("in step, two takes correlate by %.2f; want alike but not the same", c)
	}
	if c := correlation(early, late); math.Abs(c) > 0.2 {
		t.Errorf("out of step, they correlate by %.2f", c)
	}
	if c := correlation(early[2*sampleRate:], other); math.Abs(c) > 0.2 {
		t.Errorf("takes of different plays correlate by %.2f", c)
	}
}

func correlation(a, b track) float64 {
	var ab, aa, bb float64
	for i := range min(len(a), len(b)) {
		ab, aa, bb = ab+float64(a[i]*b[i]), aa+float64(a[i]*a[i]), bb+float64(b[i]*b[i])
	}
	return ab / math.Sqrt(aa*bb)
}
