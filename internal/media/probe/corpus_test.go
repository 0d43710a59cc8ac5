package probe

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// label is an entry of expected.json. An absent field is not judged.
type label struct {
	File           string
	Kind           media.Kind
	Device         string
	Width, Height  int
	Duration       float64
	Lat, Lon       json.RawMessage
	Start          time.Time
	Local          string
	Undated, Error bool
	Tolerance      float64 `json:"tolerance_s"`
}

func corpusLabels(t testing.TB) []label {
	t.Helper()
	var all []label
	for _, dir := range []string{"media", "awkward"} {
		var labels []label
		if err := json.Unmarshal(contents(t, mediatest.Corpus(t, dir, "expected.json")), &labels); err != nil {
			t.Fatal(err)
		}
		for _, l := range labels {
			l.File = mediatest.Corpus(t, dir, l.File)
			all = append(all, l)
		}
	}
	return all
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readPath(path string, zone *time.Location) (media.Facts, error) {
	f, err := media.OpenFile(path)
	if err != nil {
		return media.Facts{}, err
	}
	defer func() { _ = f.Close() }()
	return Read(f, filepath.Base(path), zone)
}

func TestCorpus(t *testing.T) {
	for _, l := range corpusLabels(t) {
		t.Run(filepath.Base(l.File), func(t *testing.T) {
			for _, name := range []string{"UTC", "Europe/Madrid", "America/Los_Angeles", "Asia/Kathmandu"} {
				zone, err := media.LoadZone(name)
				if err != nil {
					t.Fatal(err)
				}
				got, err := readPath(l.File, zone)
				if l.Error != errors.Is(err, media.ErrUnreadable) || !l.Error && err != nil {
					t.Fatalf("error = %v", err)
				}
				if !l.Error {
					l.check(t, got, zone)
				}
			}
		})
	}
}

func TestCorpusCutInHalf(t *testing.T) {
	for _, l := range corpusLabels(t) {
		data := contents(t, l.File)
		// Half of a recording is a recording, and of a motion photo still a photo.
		if name := filepath.Base(l.File); filepath.Ext(name) != ".webm" && !strings.Contains(name, "motion") {
			t.Run(name, func(t *testing.T) { refused(t, data[:len(data)/2], "cut off") })
		}
	}
}

func TestCorpusDetails(t *testing.T) {
	facts := func(name string) media.Facts { return mustRead(t, contents(t, mediatest.Corpus(t, "media", name))) }
	if still, clip := facts("iphone6s-live.jpg"), facts("iphone6s-live.mov"); still.LiveID == "" || still.LiveID != clip.LiveID {
		t.Errorf("a Live Photo's ids are %q and %q", still.LiveID, clip.LiveID)
	}
	for name, hdr := range map[string]bool{"iphone14pro-hevc-portrait.mov": true, "android14-hevc-hlg.mp4": true, "android-hevc-portrait.mp4": false} {
		if f := facts(name); f.HDR != hdr || f.Codec != "hevc" {
			t.Errorf("%s: %s, HDR %v", name, f.Codec, f.HDR)
		}
	}
}

func (l label) check(t *testing.T, got media.Facts, zone *time.Location) {
	t.Helper()
	if got.Kind != l.Kind || media.ContentType(got.Kind, got.Format) == "" {
		t.Errorf("a %s in %s, want a %s", got.Kind, got.Format, l.Kind)
	}
	if got.Screenshot != (filepath.Base(l.File) == "screenshot.png") {
		t.Errorf("Screenshot = %v", got.Screenshot)
	}
	if l.Device != "" && got.Device != l.Device {
		t.Errorf("device = %q, want %q", got.Device, l.Device)
	}
	if l.Width != 0 && (got.Width != l.Width || got.Height != l.Height) {
		t.Errorf("size = %dx%d, want %dx%d", got.Width, got.Height, l.Width, l.Height)
	}
	if l.Duration != 0 && math.Abs(got.Duration.Seconds()-l.Duration) > 0.05 {
		t.Errorf("duration = %v, want %v s", got.Duration, l.Duration)
	}
	if l.Lat != nil {
		if want := point(degrees(string(l.Lat)), degrees(string(l.Lon))); !samePlace(got.Place, want) {
			t.Errorf("place = %v, want %v", got.Place, want)
		}
	}
	if l.Local != "" {
		var err error
		if l.Start, err = time.ParseInLocation("2006-01-02T15:04:05", l.Local, zone); err != nil {
			t.Fatal(err)
		}
	}
	if (l.Undated || !l.Start.IsZero()) && got.Start.Sub(l.Start).Abs().Seconds() > max(l.Tolerance, 1) {
		t.Errorf("start in %s = %v by %s, want %v", zone, got.Start, got.TimeSource, l.Start)
	}
}

func samePlace(a, b *media.Point) bool {
	return a == b || a != nil && b != nil && a.Distance(*b) < 2
}
