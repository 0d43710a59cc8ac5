package hub_test

import (
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestSearch(t *testing.T) {
	s := newScene(t, hub.Config{})
	north := func(metres float64) *media.Point { return &media.Point{Lat: 40 + metres/111_195, Lon: -3} }
	clip := func(by hubtest.Client, name string, after time.Duration, place *media.Point, shake float64) hubtest.Item {
		file := mediatest.Clip{Name: name, Start: kickOff.Add(after), Place: place}.Write(t)
		it := by.Upload(s.event, "sensors", mediatest.Log(t, time.Time{}, shake, shake), "file", file).Expect(201).Item()
		return by.Await(it, "rated", hubtest.Item.Rated)
	}
	clip(s.north, "a", 0, north(0), 3)
	goal := clip(s.north, "b", 10*time.Second, north(300), 0.05)
	clip(s.east, "c", 20*time.Second, north(100), 1)
	s.north.Send("PATCH", goal.Path(), hubtest.Fields{"caption": "¡Qué GOLAZO!"}).Expect(200)

	for query, want := range map[string]string{
		"":                                  "c b a",
		"from=&lat=&kind=&guest=&sort=":     "c b a",
		"sort=quality":                      "b c a",
		"sort=distance&lat=40&lon=-3":       "a c b",
		"lat=40&lon=-3&radius=150":          "c a",
		"min_quality=40":                    "c b",
		"max_quality=60&min_quality=40":     "c",
		"from=2026-06-01T18:00:11Z":         "c b",
		"to=2026-06-01T20:00:09%2B02:00":    "a",
		"to=2026-06-01T20:00:09+02:00":      "a",
		"from=2026-06-01T20:00:13":          "c", // in the event's zone
		"kind=photo":                        "",
		"kind=photo,video&guest=east+STAND": "c",
		"guest=nobody":                      "",
		"q=que+gol":                         "b",
		"lat=40&lon=-3&radius=400&q=golazo": "b",
		"limit=99999":                       "c b a",
	} {
		if got := s.east.Search(s.event, query); got.Names() != want || got.Total != len(got.Items) || got.Next != "" {
			t.Errorf("%q finds %q of %d, want %q", query, got.Names(), got.Total, want)
		}
	}

	first := s.east.Search(s.event, "limit=2")
	s.upload(t, mediatest.Photo{Name: "newer", Start: kickOff.Add(time.Minute)})
	if second := s.east.Search(s.event, "limit=2&cursor="+first.Next); first.Names() != "c b" || second.Names() != "a" || second.Total != 4 {
		t.Errorf("pages %q, then %q of %d", first.Names(), second.Names(), second.Total)
	}
	sum := 0
	for _, n := range first.Histogram.Counts {
		sum += n
	}
	if sum != 3 {
		t.Errorf("the histogram is %v", first.Histogram)
	}
}

func TestABadQueryNamesItsParameter(t *testing.T) {
	s := newScene(t, hub.Config{})
	for query, parameter := range map[string]string{
		"from=yesterday": "from", "to=2026-13-01T00:00:00Z": "to", "from=2026-06-02T00:00:00Z&to=2026-06-01T00:00:00Z": "from",
		"lat=91&lon=0&radius=1": "lat", "lat=NaN&lon=0&radius=1": "lat", "lat=0&lon=Inf&radius=1": "lon", "lat=1&radius=5": "lon",
		"radius=5": "radius", "lat=0&lon=0&radius=-1": "radius", "lat=0&lon=0&radius=0": "radius", "lat=0&lon=0": "radius",
		"min_quality=101": "min_quality", "max_quality=x": "max_quality", "min_quality=9&max_quality=1": "min_quality",
		"kind=film": "kind", "sort=size": "sort", "sort=distance": "sort", "limit=0": "limit", "limit=1.5": "limit",
		"limit=1&limit=2": "limit", "cursor=nonsense": "cursor", "histogram=maybe": "histogram", "q=%25": "q", "q=" + strings.Repeat("a", 501): "q",
	} {
		s.north.Get(s.event.Items()+"?"+query).Problem(400, `"`+parameter+": ")
	}
	s.north.Get(s.event.Items()+"?min_quality=50%").Problem(400, "min_quality")
}

func TestABadBodyNamesItsField(t *testing.T) {
	s := newScene(t, hub.Config{})
	for field, value := range map[string]any{
		"name": " ", "zone": "Local", "end": kickOff.Add(-time.Hour), "venue": hubtest.Fields{"lat": 100, "lon": 0, "radius": 5},
	} {
		body := hubtest.Fields{"name": "Final", "zone": "UTC", "start": kickOff}
		body[field] = value
		s.organiser.Send("POST", "/api/v1/events", body).Problem(400, `"`+field+": ")
	}
	s.organiser.Send("POST", "/api/v1/events", hubtest.Fields{"name": "Final"}).Problem(422, "zone")
	it := s.upload(t, mediatest.Photo{})
	for field, value := range map[string]any{"caption": strings.Repeat("é", 501), "visibility": "friends", "replication": 0} {
		body := hubtest.Fields{"caption": "half of an edit"}
		body[field] = value
		s.north.Send("PATCH", it.Path(), body).Problem(400, `"`+field+": ")
	}
	if got := s.north.Get(it.Path()).Item(); got.Caption != "" {
		t.Errorf("a refused edit left the caption %q", got.Caption)
	}
}

func TestOpenAPIDescribesTheContract(t *testing.T) {
	s := newScene(t, hub.Config{})
	var spec struct{ Paths map[string]map[string]any }
	s.north.Token = ""
	s.north.Get("/api/v1/openapi.json").Expect(200).Decode(&spec)
	for path, methods := range map[string]string{
		"/join": "post", "/events": "post", "/events/{id}/items": "get post", "/items/{id}": "get patch delete",
		"/items/{id}/content": "get", "/items/{id}/thumbnail": "get",
	} {
		for method := range strings.FieldsSeq(methods) {
			if spec.Paths["/api/v1"+path][method] == nil {
				t.Errorf("%s %s is missing", method, path)
			}
		}
	}
}
