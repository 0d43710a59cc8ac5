package hub_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"reflect"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func editEvent(c hubtest.Client, e hubtest.Event, fields hubtest.Fields) hubtest.Response {
	return c.Send(http.MethodPatch, "/api/v1/events/"+e.ID, fields)
}

func TestEditingAnEventChangesWhatIsSent(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	var want hubtest.Fields
	hubtest.Must(t, json.Unmarshal([]byte(`{"name": "Wedding", "zone": "Asia/Kolkata", "start": "2026-06-01T18:00:42Z",
		"end": "2026-06-01T23:00:00Z", "venue": {"lat": 1, "lon": 2, "radius": 3}, "collect": "all", "terms": "Be\nkind.",
		"keep_until": "2200-01-01T00:00:00Z", "reviewed": true, "upload_only": true, "reveal": "2199-01-01T00:00:00Z", "auto_wall": true,
		"sections": [{"id": "north", "name": "North stand", "lat": 1, "lon": 2, "radius": 3}]}`), &want))
	e := organiser.CreateEvent(want)
	check := func(r hubtest.Response) {
		t.Helper()
		var got hubtest.Fields
		r.Expect(http.StatusOK).Decode(&got)
		for field, value := range want {
			if !reflect.DeepEqual(got[field], value) {
				t.Errorf("%s is %v, want %v", field, got[field], value)
			}
		}
	}
	check(editEvent(organiser, e, hubtest.Fields{}))

	section := func(id, name string, radius int) hubtest.Fields {
		return hubtest.Fields{"id": id, "name": name, "lat": 1, "lon": 2, "radius": radius}
	}
	for problem, bad := range map[string]hubtest.Fields{
		"name: is needed":                    {"name": " "},
		"zone:":                              {"zone": "Mars"},
		"end: must be after":                 {"end": "2026-06-01T18:00:00Z"},
		"end: must be before":                {"end": "2201-01-01T00:00:00Z"},
		"keep_until: is in the past":         {"keep_until": "2026-06-02T00:00:00Z"},
		"keep_until: must be after the even": {"end": "2100-01-02T00:00:00Z", "keep_until": "2100-01-01T00:00:00Z"},
		"keep_until: must be after the reve": {"keep_until": "2100-01-01T00:00:00Z"},
		"reveal: is in the past":             {"reveal": "2026-06-02T00:00:00Z"},
		"reveal: is only for":                {"upload_only": false, "reveal": "2100-01-01T00:00:00Z"},
		"terms:":                             {"terms": "\x1b[2J"},
		"venue:":                             {"venue": media.Circle{Point: media.Point{Lat: 91}, Radius: 1}},
		"plan: has no picture":               {"plan": hubtest.Fields{"lat": 1, "lon": 2, "width": 3}},
		"two are named":                      {"sections": []any{section("", "A", 1), section("", "a", 1)}},
		"an id of its own":                   {"sections": []any{section("a", "A", 1), section("a", "B", 1)}},
		"needs a radius":                     {"sections": []any{section("", "A", 0)}},
	} {
		editEvent(organiser, e, bad).Problem(http.StatusBadRequest, problem)
	}
	editEvent(organiser, e, hubtest.Fields{"end": "soon"}).Problem(http.StatusUnprocessableEntity)
	editEvent(organiser, e, hubtest.Fields{"code": "AAAABBBBCCCC"}).Problem(http.StatusUnprocessableEntity)
	guest := organiser.Join(e, "Row F")
	editEvent(guest, e, hubtest.Fields{"name": "Mine"}).Problem(http.StatusForbidden)
	editEvent(organiser.Join(organiser.CreateEvent(nil), "guest-1"), e, hubtest.Fields{}).Problem(http.StatusNotFound)
	check(guest.Get("/api/v1/events/" + e.ID))

	want["end"], want["venue"], want["keep_until"], want["reveal"], want["upload_only"], want["sections"] = nil, nil, nil, nil, false, []any{}
	check(editEvent(organiser, e, hubtest.Fields{"end": nil, "venue": nil, "keep_until": nil, "upload_only": false, "sections": nil}))
}

func TestASmallerVenueHidesPlacesForGood(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	e := organiser.CreateEvent(nil)
	owner, other := organiser.Join(e, "Row F"), organiser.Join(e, "guest-1")
	var items []hubtest.Item
	for _, lat := range []float64{40, 40.005, 41} { // 0, 556 and 111,000 metres away
		photo := mediatest.Photo{Place: &media.Point{Lat: lat, Lon: 3}}
		items = append(items, owner.Upload(e, "file", photo.Write(t)).Expect(http.StatusCreated).Item())
	}
	for _, step := range []struct {
		radius float64
		placed int // how many of the items, in order, show their place
	}{{1000, 2}, {100, 1}, {1000, 1}} {
		editEvent(organiser, e, hubtest.Fields{"venue": media.Circle{Point: media.Point{Lat: 40, Lon: 3}, Radius: step.radius}}).Expect(http.StatusOK)
		for i, it := range items {
			if hidden := bytes.Contains(other.Get(it.Path()).Body, []byte(`"lat":null`)); hidden != (i >= step.placed) {
				t.Errorf("at %v m, item %d has its place hidden: %v", step.radius, i, hidden)
			}
		}
		if got := other.Search(e, "lat=40&lon=3&radius=2000").Total; got != step.placed {
			t.Errorf("at %v m, a search by place finds %d", step.radius, got)
		}
	}
}

func TestSwitchingToAllCollectsWhatPhonesHold(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	e := organiser.CreateEvent(nil)
	hubtest.NewPhone(t).Connect(e).Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "goal.jpg"}.Write(t)))
	it := organiser.Find(e, "goal.jpg")
	if it.OnServer() {
		t.Fatal("it was collected unwanted")
	}
	editEvent(organiser, e, hubtest.Fields{"collect": "all"}).Expect(http.StatusOK)
	organiser.Await(it, "collected", hubtest.Item.OnServer)
}

func TestPhonesHearOfNewTimesAndOutliveTheCode(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	e := organiser.CreateEvent(nil)
	phone, guest := hubtest.NewPhone(t).Connect(e), organiser.Join(e, "guest-1")
	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "goal.jpg"}.Write(t)))
	it := organiser.Find(e, "goal.jpg")

	var changed hubtest.Event
	guest.Send(http.MethodPost, "/api/v1/events/"+e.ID+"/code", nil).Problem(http.StatusForbidden)
	organiser.Send(http.MethodPost, "/api/v1/events/"+e.ID+"/code", nil).Expect(http.StatusOK).Decode(&changed)
	organiser.Send(http.MethodPost, "/api/v1/join", hubtest.Fields{"code": e.Code, "name": "guest-2"}).Problem(http.StatusNotFound)
	if _, err := hubtest.NewPhone(t).Call(e); err == nil {
		t.Error("a new phone joined with the old code")
	}
	organiser.Join(changed, "guest-2")
	editEvent(organiser, e, hubtest.Fields{"terms": "Be kind."}).Expect(http.StatusOK)
	guest.Get(it.Content() + "?via=hub").Expect(http.StatusOK)

	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "save.jpg"}.Write(t)))
	it = organiser.Find(e, "save.jpg")
	end := time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)
	editEvent(organiser, e, hubtest.Fields{"end": end}).Expect(http.StatusOK)
	guest.Await(it, "the phone is hung up on", func(it hubtest.Item) bool { return !it.Available })
	if welcome, err := phone.Call(e); err != nil || !welcome.Event.End.Equal(end) {
		t.Errorf("calling again with the old code: %+v, %v", welcome.Event, err)
	}
}
