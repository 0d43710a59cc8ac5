package web_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/media"
)

func TestCreatingAnEvent(t *testing.T) {
	m := newMatch(t, hub.Config{})
	good := url.Values{
		"name": {"Wedding"}, "zone": {"Asia/Kolkata"}, "start": {"2026-06-01T20:00"}, "end": {"2026-06-01T23:30"},
		"venue": {"12,5° N 77,25° W"}, "radius": {"200"}, "collect": {"all"},
	}
	for name, bad := range map[string]string{"zone": "Mars", "start": "soon", "end": "2026-06-01T19:00", "venue": "12.5"} {
		form := maps.Clone(good)
		form.Set(name, bad)
		m.organiser.post("/events/new", form).shows(http.StatusBadRequest,
			`role="alert">`+name+":", `name="`+name+`" value="`+bad+`" aria-invalid`, `value="Wedding"`, `value="all" checked`)
	}

	invitation := m.organiser.post("/events/new", good).Expect(http.StatusSeeOther).Header.Get("Location")
	m.organiser.get(invitation).shows(http.StatusOK, "Mon 1 Jun 2026, 20:00 to 23:30", "The QR code of the join URL", "only on the hub’s own computer")
	var e media.Event
	m.organiser.Get("/api/v1" + strings.TrimSuffix(invitation, "/invitation")).Decode(&e)
	venue := media.Circle{Point: media.Point{Lat: 12.5, Lon: -77.25}, Radius: 200}
	if e.Start.UTC().Format("15:04") != "14:30" || e.Collect != media.CollectAll || e.Venue == nil || *e.Venue != venue {
		t.Errorf("the event is %+v", e)
	}
}
