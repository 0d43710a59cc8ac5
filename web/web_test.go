package web_test

import (
	"net/http"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/media/mediatest"
)

func TestEachRoleGetsWhatItMay(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item, private := m.add(t, mediatest.Photo{Name: "a.jpg"}), m.add(t, mediatest.Photo{Name: "b.jpg"})
	m.guest.post(private, map[string][]string{"visibility": {"private"}}).leadsTo(private)
	outsider := browser{m.organiser.Join(m.organiser.CreateEvent(nil), "guest-1")}
	neighbour := browser{m.organiser.Join(m.event, "guest-2")}

	roles := [...]browser{m.stranger, outsider, neighbour, m.guest, m.organiser}
	for _, tt := range []struct {
		method, path string
		want         [len(roles)]int
	}{
		{"GET", "/", [...]int{200, 200, 200, 200, 200}},
		{"HEAD", "/", [...]int{200, 200, 200, 200, 200}},
		{"GET", "/nowhere", [...]int{404, 404, 404, 404, 404}},
		{"GET", "/join/" + m.event.Code, [...]int{200, 200, 303, 303, 200}},
		{"GET", "/events/new", [...]int{401, 403, 403, 403, 200}},
		{"POST", "/events/new", [...]int{401, 403, 403, 403, 400}},
		{"GET", m.path, [...]int{401, 404, 200, 200, 200}},
		{"GET", m.path + "/invitation", [...]int{401, 404, 403, 403, 200}},
		{"POST", m.path + "/upload", [...]int{401, 404, 400, 400, 400}},
		{"GET", item, [...]int{401, 404, 200, 200, 200}},
		{"POST", item, [...]int{401, 404, 403, 303, 403}},
		{"POST", item + "/want", [...]int{401, 404, 303, 303, 303}},
		{"POST", item + "/delete", [...]int{401, 404, 403, 303, 404}},
		{"GET", private, [...]int{401, 404, 404, 200, 404}},
		{"POST", private + "/want", [...]int{401, 404, 404, 303, 404}},
	} {
		var got [len(roles)]int
		for i, role := range roles {
			got[i] = role.send(tt.method, tt.path, "application/x-www-form-urlencoded", "").Status
		}
		if got != tt.want {
			t.Errorf("%s %s: stranger, outsider, neighbour, owner and organiser got %v, want %v", tt.method, tt.path, got, tt.want)
		}
	}
	neighbour.get(m.path).lacks(private, m.event.Code)
	m.organiser.post(private+"/delete", nil).leadsTo("/")
	m.guest.get(private).shows(http.StatusNotFound)
}

func TestPagesAreConfined(t *testing.T) {
	m := newMatch(t, hub.Config{})
	p := m.guest.get(m.path).shows(http.StatusOK)
	if policy := p.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	assets := p.all(`(?:href|src)="(/static/[^"]+)"`)
	if len(assets) == 0 {
		t.Error("the page links no asset")
	}
	for _, asset := range assets {
		m.stranger.get(asset).shows(http.StatusOK)
	}

	item := m.add(t, mediatest.Photo{})
	m.guest.post(item+"/delete", nil, "Origin", "http://elsewhere.test").shows(http.StatusForbidden)
	m.guest.get(item + "/delete").shows(http.StatusMethodNotAllowed)
	m.guest.get(item).shows(http.StatusOK)
}
