package phoneagent_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/rules"
)

// shaking returns a plain sensor log whose first time is from, in seconds.
func shaking(from int64, seconds int) []byte {
	log := []byte("time,x,y,z\n")
	for i := range seconds * 50 {
		log = fmt.Appendf(log, "%.2f,%.3f,0,9.8\n", float64(from)+float64(i)/50, math.Sin(float64(i)/2))
	}
	return log
}

// track returns a GPX file with the phone at one place at one time.
func track(at time.Time, place media.Point) []byte {
	return fmt.Appendf(nil, `<gpx version="1.1"><trk><trkseg><trkpt lat="%f" lon="%f"><time>%s</time></trkpt></trkseg></trk></gpx>`,
		place.Lat, place.Lon, at.UTC().Format(time.RFC3339))
}

func TestLaterLogRenewsTheClipsItCovers(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.Sensors = p.Dir
	start := ago(time.Hour)
	p.film("first.mp4", mediatest.Clip{Start: start, Seconds: 4})
	p.film("second.mp4", mediatest.Clip{Start: start.Add(time.Minute), Seconds: 4})
	p.save("bad.csv", []byte("time,x,y,z\n"))
	p.start()
	first, second := h.published("first.mp4"), h.published("second.mp4")
	p.hear("Cannot use the sensor log bad.csv: ")

	p.save("log.csv", shaking(start.Unix()-5, 20))
	h.next(first)
	client, _ := h.call(1)
	for e, want := range map[*phonelink.Entry]media.QualitySource{&first: media.Accelerometer, &second: media.Picture} {
		result, err := client.Map(t.Context(), jobs.Quality, e.Digest)
		check(t, err)
		if rating, err := jobs.ReduceQuality(media.Item{Original: e.Original}, result); err != nil || rating.Source != want {
			t.Errorf("%s is rated %+v, with the error %v", e.Name, rating, err)
		}
	}
	p.save("log.csv", shaking(start.Unix()-5, 80))
	h.next(second)
	p.stop()
	p.start()
	p.share("later.mp4")
	h.expectNames("first.mp4", "first.mp4", "second.mp4", "second.mp4", "later.mp4")
	if said := p.said(); strings.Contains(said, "Cannot read") || strings.Count(said, "Read the sensor log") != 1 {
		t.Error("a log was taken for a clip, or read twice")
	}
}

func TestLogWithoutAnAnchorTakesAStart(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.Sensors = filepath.Join(t.TempDir(), "log.csv")
	p.start()
	e := p.share("goal.mp4")
	check(t, os.WriteFile(p.Sensors, shaking(0, 10), 0o600))
	p.hear("log.csv: the log does not say when it was recorded; give the time with --sensors-start")
	p.stop()
	p.SensorsStart = e.Start.Add(-2 * time.Second).In(h.event.Location()).Format(time.DateTime)
	p.start()
	h.next(e)
}

func TestPlaceComesFromTheLocationLog(t *testing.T) {
	t.Parallel()
	stadium, home := media.Point{Lat: 40.5, Lon: -3.75}, media.Point{Lat: 41, Lon: -3}
	h := newHub(t, func(e *media.Event) { e.Venue = &media.Circle{Point: stadium, Radius: 300} })
	p := newPhone(t, h)
	p.Sensors = p.path("logs")
	shot := map[string]time.Time{}
	for i, name := range []string{"here", "away", "later-here", "later-away"} {
		shot[name] = ago(time.Duration(i+1) * 10 * time.Minute)
		p.film(name+".mp4", mediatest.Clip{Start: shot[name]})
	}
	p.save("logs/1.gpx", track(shot["here"], stadium))
	p.save("logs/2.gpx", track(shot["away"], home))
	p.start()
	atStadium := func(e phonelink.Entry) bool { return e.Place != nil && *e.Place == stadium }
	if e := h.published("here.mp4"); !atStadium(e) {
		t.Errorf("here.mp4 is at %v", e.Place)
	}
	p.status("away.mp4", heldFor(rules.Elsewhere))

	here, away := h.published("later-here.mp4"), h.published("later-away.mp4")
	p.save("logs/3.gpx", track(shot["later-here"], stadium))
	p.save("logs/4.gpx", track(shot["later-away"], home))
	if here, away = h.next(here), h.next(away); !atStadium(here) || !away.Gone || !away.Withdrawn {
		t.Errorf("the later logs gave %+v and %+v", here, away)
	}
	p.status("later-away.mp4", heldFor(rules.Elsewhere))
}

func TestBatteryReachesTheHub(t *testing.T) {
	h := newHub(t)
	p := newPhone(t, h)
	bin := t.TempDir()
	script := "#!/bin/sh\necho '{\"percentage\": 57, \"plugged\": \"UNPLUGGED\", \"status\": \"DISCHARGING\"}'\n"
	check(t, os.WriteFile(filepath.Join(bin, "termux-battery-status"), []byte(script), 0o700))
	t.Setenv("PATH", bin)
	p.start()
	eventually(t, "the battery's level", func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		return h.status.Battery == 57
	})
}
