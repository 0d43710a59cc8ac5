package web

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestAFormReadsBackAsItsEvent(t *testing.T) {
	// Madrid's clocks go back, and forward, at these instants, and Lord Howe's go back half an hour.
	edges := []time.Time{time.Date(2026, 10, 25, 1, 0, 0, 0, time.UTC), time.Date(2027, 3, 28, 1, 0, 0, 0, time.UTC), time.Date(2027, 4, 3, 15, 0, 0, 0, time.UTC)}
	instant := rapid.Custom(func(t *rapid.T) time.Time {
		return rapid.SampledFrom(edges).Draw(t, "edge").Add(time.Duration(rapid.Int64Range(-7.2e6, 7.2e6).Draw(t, "ms")) * time.Millisecond)
	})
	circle := rapid.Custom(func(t *rapid.T) media.Circle {
		point := media.Point{Lat: rapid.Float64Range(-90, 90).Draw(t, "lat"), Lon: rapid.Float64Range(-180, 180).Draw(t, "lon")}
		return media.Circle{Point: point, Radius: rapid.Float64Range(1, 1e5).Draw(t, "radius")}
	})
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom([]string{"Europe/Madrid", "Australia/Lord_Howe", "UTC"}).Draw(t, "zone")
		times, areas := rapid.SliceOfN(instant, 4, 4).Draw(t, "times"), rapid.SliceOfN(circle, 3, 3).Draw(t, "areas")
		on := rapid.SliceOfN(rapid.Bool(), 3, 3).Draw(t, "switches")
		event := func() media.Event {
			return media.Event{
				Name: "Cup final", Zone: zone, Collect: media.CollectAll, Start: times[0], End: times[1], Reveal: times[2], Venue: new(areas[0]), UploadOnly: on[0],
				Settings: media.Settings{
					Terms: "Be kind.", KeepUntil: times[3], Reviewed: on[1], AutoWall: on[2],
					Sections: []media.Section{{ID: "north", Name: "North stand", Circle: areas[1]}},
					Plan:     &media.Plan{Point: areas[2].Point, Width: areas[2].Radius, Rotation: areas[2].Lon},
				},
			}
		}
		for _, part := range []settingsForm{detailsForm, sharingForm, layoutForm} {
			got := event()
			if err := part.read(form{Values: part.fill(got)}, &got); err != nil || !reflect.DeepEqual(got, event()) {
				t.Fatalf("%s made %+v, %v of %+v", part.page, got, err, event())
			}
		}
	})
}

func TestEditingTimes(t *testing.T) {
	for name, c := range map[string]struct{ typed, want string }{
		"a new zone alone":        {"zone=Europe/London", "18:00:42 21:00:42"},
		"the zone was wrong":      {"zone=Europe/London&clocks=true", "19:00:00 22:00:00"},
		"a new zone and a time":   {"zone=Europe/London&end=2026-06-01T23:30", "19:00:00 22:30:00"},
		"only the end":            {"end=2026-06-01T23:30", "18:00:42 21:30:00"},
		"a time that never comes": {"end=2027-03-28T02:30", "end: the clocks of Europe/Madrid skip"},
	} {
		start := time.Date(2026, 6, 1, 18, 0, 42, 0, time.UTC)
		e := media.Event{Zone: "Europe/Madrid", Start: start, End: start.Add(3 * time.Hour)}
		f := form{Values: fillDetails(e)}
		typed, _ := url.ParseQuery(c.typed)
		for field := range typed {
			f.Set(field, typed.Get(field))
		}
		err := readDetails(f, &e)
		got := e.Start.UTC().Format(time.TimeOnly) + " " + e.End.UTC().Format(time.TimeOnly)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestWhoReachesTheCards(t *testing.T) {
	for _, c := range []struct {
		public, used string
		want         reach
	}{
		{"http://127.0.0.1:8080", "127.0.0.1:8080", reachNobody},
		{"http://[::1]:8080", "localhost:8080", reachNobody},
		{"http://Hub.LOCALHOST", "hub.localhost", reachNobody},
		{"http://0.0.0.0:8080", "192.168.1.20:8080", reachNobody},
		{"http://172.17.0.2:8080", "localhost:8080", reachContainer},
		{"http://169.254.3.4:8080", "localhost:8080", reachSome},
		{"http://laptop.local:8080", "laptop.local:8080", reachSome},
		{"http://laptop:8080", "localhost:8080", reachSome},
		{"http://10.0.0.2:8080", "192.168.1.20:8080", reachOther},
		{"http://192.168.1.20:8080", "192.168.1.20:8080", reachVenue},
		{"http://192.168.1.20:8080", "[::1]:8080", reachVenue},
		{"https://photos.example.org", "192.168.1.20:8080", reachAnyone},
	} {
		if got := reachOf(c.public, c.used); got != c.want {
			t.Errorf("%s, from %s: %q, want %q", c.public, c.used, got, c.want)
		}
	}
}

func TestWiFiText(t *testing.T) {
	for _, c := range []struct {
		network, password string
		hidden            bool
		want              string // empty for a refusal
	}{
		{"Hall", "", false, `WIFI:T:nopass;S:Hall;;`},
		{` a;b,c:"d"`, `P:x;\y z `, true, `WIFI:T:WPA;S: a\;b\,c\:\"d\";P:P\:x\;\\y z ;H:true;;`},
		{"", "long enough", false, ""},
		{strings.Repeat("é", 17), "", false, ""},
		{"Hall", "short", false, ""},
	} {
		if got, err := wifiText(c.network, c.password, c.hidden); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
}
