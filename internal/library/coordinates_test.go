package library

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestPlacesAsPeopleHaveThem(t *testing.T) {
	want := media.Point{Lat: 51.556, Lon: -0.279}
	for _, text := range []string{
		"51.556, -0.279", "51.556,-0.279", " 51.556\t-0.279\n", "(+51.556, −0.279)", "51.556°, -0.279°",
		"51,556 -0,279", "51,556; -0,279", "51,556, -0,279", "51,556,-0,279", "(51,5560000, -0,2790000)",
		"51.556° N, 0.279° W", "51,556n 0,279w", "N51.556 W0.279", "0.279 W, 51.556 N",
		`51°33'21.6"N 0°16'44.4"W`, "51°33′21,6″N, 0°16′44,4″W", `51°33'21.6" -0°16'44.4"`, "51 33 21.6 N 0 16 44.4 W", "N 51° 33.360' W 000° 16.740'",
		"https://www.google.com/maps/@51.556,-0.279,17z",
		"https://www.google.com/maps/place/Stadium/@51.5,-0.2,17z/data=!3m1!4b1!8m2!3d51.556!4d-0.279!16z",
		"https://www.google.com/maps/search/?api=1&query=51.556%2C-0.279",
		"https://www.google.com/maps/search/51.556,+-0.279?entry=tts",
		"https://maps.apple.com/?ll=51.556,-0.279&q=Dropped%20Pin",
		"https://www.openstreetmap.org/#map=17/51.556/-0.279",
		"https://www.openstreetmap.org/?mlat=51.556&mlon=-0.279#map=12/51.5/-0.2",
		"https://www.bing.com/maps?cp=51.556%7E-0.279&lvl=16",
		"https://yandex.com/maps/?ll=-0.279%2C51.556&z=16",
		"geo:51.556,-0.279;u=10", "geo:0,0?q=51.556,-0.279(Stadium)",
	} {
		if got, err := ParsePlace("venue", text); err != nil || got.Distance(want) > 0.01 {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestWhatIsNoPlace(t *testing.T) {
	for _, text := range []string{
		"", "Wembley", "51.556", "51,12", "51.556, -0.279, 12", "91, 0", "0, 181", "NaN, NaN", "1e1, 2",
		"51 N 0 S", "51 E 0 W", "-51 N 0 W", "51 N 0", `51°61'N 0°16'W`, `51.5°30'N 0°16'W`, "51 33 0 16",
		"https://maps.app.goo.gl/abc123", "geo:0,0?q=Stadium", "https://www.google.com/maps/place/12,+High+Street",
		"https://www.google.com/maps/@51.556,-0.279,17z/" + strings.Repeat("x", 10_000),
	} {
		if got, err := ParsePlace("venue", text); !errors.Is(err, media.ErrInvalid) || !strings.HasPrefix(err.Error(), "venue: ") {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestAPlaceReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := media.Point{Lat: rapid.Float64Range(-90, 90).Draw(t, "lat"), Lon: rapid.Float64Range(-180, 180).Draw(t, "lon")}
		mark := rapid.SampledFrom([]string{".", ","}).Draw(t, "decimal mark")
		write := func(n float64) string { return strings.Replace(strconv.FormatFloat(n, 'f', -1, 64), ".", mark, 1) }
		text := fmt.Sprint(write(p.Lat), ", ", write(p.Lon))
		if got, err := ParsePlace("venue", text); err != nil || got != p {
			t.Fatalf("%q is %v, %v", text, got, err)
		}
	})
}
