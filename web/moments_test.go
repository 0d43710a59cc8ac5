package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
)

// film has a new guest's phone publish a clip of 20 s that has no signature, and returns the path of its page.
func (m match) film(t *testing.T, name string, start time.Time) string {
	t.Helper()
	f, phone := &hubtest.File{BeforeRead: func() { <-t.Context().Done() }}, hubtest.NewPhone(t)
	f.Name, f.Size, f.Start, f.TimeSource, f.Duration = name, 1000, start, media.TimeTag, 20*time.Second
	f.Kind, f.Format, f.Hashes = media.Video, media.MP4, make([]byte, 32)
	f.Digest = f.Hashes.Digest(f.Size)
	phone.Publish(f)
	phone.Connect(m.event)
	return "/items/" + m.organiser.Find(m.event, name).ID
}

func TestMomentsWithoutScript(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.guest.get(m.path+"/moments").shows(http.StatusOK, "No moments yet")
	goal := time.Now().Add(-time.Minute).Truncate(time.Second)
	first := m.film(t, "first.mp4", goal)
	m.guest.get(first).shows(http.StatusOK).lacks("other angle")

	second := m.film(t, "second.mp4", goal.Add(4*time.Second))
	var marked []string
	hubtest.Eventually(t, "the moment is on the timeline", func() bool {
		marked = m.guest.get(m.path).all(`href="(/moments/\w+)"`)
		return len(marked) == 1
	})
	moment := marked[0]
	m.guest.get(moment).shows(http.StatusOK, "2 angles from 2 guests", "Unaligned", first+"?t=4", second+"?t=0").lacks("Make a cut", "Name this moment")
	m.guest.get(second).shows(http.StatusOK, "1 other angle", first+"?t=4", `data-offset="-4"`, "Placed by its clock")
	m.guest.get(first+"?t=4").shows(http.StatusOK, "#t=4")
	m.guest.get(first + "?t=NaN").shows(http.StatusOK).lacks("#t=")

	long := strings.Repeat("goal", 30)
	m.organiser.post(moment, url.Values{"name": {long}}).shows(http.StatusBadRequest, `id="problem"`, long)
	m.organiser.post(moment, url.Values{"name": {"<b>Goal"}}).leadsTo(moment)
	for _, path := range []string{m.path, m.path + "/moments?sort=top&page=99", moment} {
		m.guest.get(path).shows(http.StatusOK, "&lt;b&gt;Goal").lacks("<b>Goal")
	}
	m.organiser.get(moment).shows(http.StatusOK, "Make a cut", m.path+"/cuts")

	m.organiser.post(second+"/review", url.Values{"review": {"hidden"}}).Expect(http.StatusSeeOther)
	m.guest.get(first).shows(http.StatusOK).lacks("other angle")
	m.guest.get(moment).shows(http.StatusNotFound)
	m.guest.get(m.path).lacks(moment)
}
