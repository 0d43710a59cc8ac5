package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestReviewingWithoutScript(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.organiser.Send("PATCH", "/api/v1"+m.path, hubtest.Fields{"reviewed": true}).Expect(200)
	first, queue := m.add(t, mediatest.Photo{Device: "a"}), m.path+"/review"
	m.add(t, mediatest.Photo{Device: "b"})
	ticks := m.organiser.get(queue).shows(200).all(`name="item" value="([^"]+)"`)
	m.guest.Send("PATCH", "/api/v1"+first, hubtest.Fields{"caption": "<b>new</b>"}).Expect(200)

	result := m.organiser.post(queue, url.Values{"item": ticks, "review": {"approved"}}).
		shows(200, "1 item approved", "1 item left alone: its caption has changed", "&lt;b&gt;new")
	m.organiser.post(queue, url.Values{"undo": result.all(`name="undo" value="([^"]+)"`)}).shows(200, "1 item put back", "Waiting <b>2</b>")
	m.organiser.post(queue, url.Values{"review": {"hidden"}}).shows(http.StatusBadRequest, "choose from 1")
	m.organiser.post(queue, url.Values{"one": {"x"}}).shows(http.StatusBadRequest, "cannot be read")
	m.guest.post(queue, url.Values{"item": ticks, "review": {"approved"}}).shows(http.StatusForbidden)

	m.organiser.post(first+"/review", url.Values{"review": {"approved"}}).shows(http.StatusConflict)
	seen := m.organiser.get(first).all(`name="seen" value="([^"]+)"`)
	m.guest.post(first+"/review", url.Values{"review": {"approved"}, "seen": seen}).shows(http.StatusForbidden)
	m.organiser.post(first+"/review", url.Values{"review": {"approved"}, "seen": seen}).leadsTo(first)
}

func TestAnInvitationIsUsedOnlyByAccepting(t *testing.T) {
	m := newMatch(t, hub.Config{})
	link := m.organiser.post(m.path+"/guests", url.Values{"invite": {"organiser"}}).shows(200).all(`value="http[^"]*(/team/[^"]+)"`)[0]
	m.stranger.get(link).shows(200, "co-organiser", "Your name")
	m.stranger.post(link, named("")).shows(http.StatusBadRequest)
	m.stranger.Token = m.stranger.post(link, named("<i>guest-1")).leadsTo(m.path + "/dashboard").cookie().Value
	m.guest.get(link).shows(http.StatusNotFound)
	m.stranger.get(m.path+"/guests").shows(200, "&lt;i&gt;guest-1", "Block Row F").lacks("Remove role", "Invite a co-organiser")
	m.stranger.get(m.path+"/finish").shows(200, "Only the hub’s organiser").lacks("Delete the event for good")
	m.stranger.post(m.path+"/delete", named("Cup final")).shows(http.StatusForbidden)
}

func TestOrganisersPagesTellNothingOfPrivateItems(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.organiser.Send("PATCH", "/api/v1"+m.path, hubtest.Fields{"reviewed": true}).Expect(200)
	item := m.add(t, mediatest.Photo{Name: "diary.jpg"})
	m.guest.showTo(item, "private")
	for name, text := range map[string]string{"dashboard": "Airtime saved", "review": "Waiting <b>0</b>", "guests": "0 items", "finish": "nothing to collect"} {
		m.organiser.get(m.path+"/"+name).shows(200, text).lacks("diary", strings.TrimPrefix(item, "/items/"))
		m.guest.get(m.path + "/" + name).shows(http.StatusForbidden)
	}
}
