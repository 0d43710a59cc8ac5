package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/media/mediatest"
)

func TestTheDeskWorksWithoutScript(t *testing.T) {
	m := newMatch(t, hub.Config{})
	desk := m.path + "/desk?last=300"
	for _, path := range []string{desk, m.path + "/wall"} {
		m.stranger.get(path).shows(http.StatusUnauthorized)
		m.guest.get(path).shows(http.StatusForbidden)
	}
	m.guest.post(desk, url.Values{"do": {"blackout"}}).shows(http.StatusForbidden)
	m.organiser.get(desk).shows(http.StatusOK, "Nothing shot lately", "Only what you cue")

	m.guest = browser{m.organiser.Join(m.event, "<b>North stand")}
	item := strings.TrimPrefix(m.add(t, mediatest.Photo{Start: time.Now()}), "/items/")
	for _, form := range []url.Values{{"do": {"mark"}}, {"do": {"cue"}, "item": {item}}, {"do": {"call"}, "text": {"<i>Goal"}}, {"do": {"blackout"}}} {
		m.organiser.post(desk, form).leadsTo(desk)
	}
	m.organiser.get(desk).shows(http.StatusOK, "No angles yet", "Remove: &lt;b&gt;North stand", "&lt;i&gt;Goal", "End blackout").lacks("<b>North", "<i>Goal")

	for problem, form := range map[string]url.Values{
		"out: must be":   {"do": {"cue"}, "item": {item}, "out": {"NaN"}},
		"in: must lie":   {"do": {"cue"}, "item": {item}, "in": {"soon"}},
		"at: must be":    {"do": {"mark"}, "at": {"noon"}},
		"place: must be": {"do": {"up"}},
		"no such action": {},
	} {
		m.organiser.post(desk, form).shows(http.StatusBadRequest, problem, "Mark now")
	}
	m.organiser.get(m.path+"/desk?last=x").shows(http.StatusBadRequest, "last: must be")
}

func TestTheWallsCodeAdmitsBrieflyAndRevealsNothing(t *testing.T) {
	m := newMatch(t, hub.Config{})
	api := "/api/v1" + m.path
	var invitation struct {
		URL     string
		Expires time.Time
	}
	m.organiser.Do(http.MethodPost, api+"/wall/invitations", nil).Expect(http.StatusCreated).Decode(&invitation)
	if life := time.Until(invitation.Expires); life <= 0 || life > 5*time.Minute {
		t.Errorf("it admits for %v", life)
	}
	path := strings.TrimPrefix(invitation.URL, m.organiser.Hub)
	m.organiser.get(m.path + "/wall").shows(http.StatusOK).lacks(m.event.Code)
	m.stranger.get(path).shows(http.StatusOK, `action="`+path).lacks(m.event.Code, "hyrax-agent")
	m.stranger.post(path, url.Values{"name": {" "}}).shows(http.StatusBadRequest).lacks(m.event.Code)

	newcomer := m.stranger
	newcomer.Token = m.stranger.post(path, url.Values{"name": {"guest-1"}}).leadsTo(m.path).cookie().Value
	for _, seen := range []string{"/", m.path, m.path + "/upload", m.path + "/mine", api, "/api/v1/events"} {
		newcomer.get(seen).shows(http.StatusOK).lacks(m.event.Code)
	}

	m.stranger.get(path+"x").shows(http.StatusNotFound, "has expired")
	m.organiser.Do(http.MethodPost, api+"/code", nil).Expect(http.StatusOK)
	m.stranger.post(path, url.Values{"name": {"guest-2"}}).shows(http.StatusNotFound, "has expired")
}
