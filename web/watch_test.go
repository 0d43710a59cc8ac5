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

func TestEditing(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item := m.add(t, mediatest.Photo{})
	m.guest.get(item).shows(http.StatusOK, "Uploaded ", "does not say when it was shot").lacks("Same time")
	m.organiser.get(item).shows(http.StatusOK, item+"/delete").lacks("<textarea")

	long := strings.Repeat("goal", 200)
	m.guest.post(item, url.Values{"caption": {long}}).shows(http.StatusBadRequest, "caption: may have up to", long+"</textarea>")
	m.guest.post(item, url.Values{"caption": {"<b>Goal</b>"}}).leadsTo(item)
	m.guest.post(item, url.Values{"visibility": {"private"}}).leadsTo(item)
	m.guest.get(item).shows(http.StatusOK, "&lt;b&gt;Goal", "Only you can see this")
	m.guest.post(item+"/delete", nil).leadsTo(m.path)
}

func TestAnItemOnAPhone(t *testing.T) {
	m := newMatch(t, hub.Config{})
	phone := hubtest.NewPhone(t).Connect(m.event)
	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "a.jpg"}.Write(t)))
	a := m.guest.Find(m.event, "a.jpg")
	path := "/items/" + a.ID
	m.guest.get(path).shows(http.StatusOK, "Show the full photo", "<template><picture>").lacks("/delete")
	m.guest.get(path+"?full").shows(http.StatusOK, `src="`+a.Content()+`?via=hub"`).lacks("<template>")

	phone.HangUp()
	m.guest.Await(a, "away", func(it hubtest.Item) bool { return !it.Available })
	m.guest.get(m.path).shows(http.StatusOK, "Phone away")
	m.guest.get(path+"?full").shows(http.StatusOK, "Ask for it").lacks("/content")
	m.guest.post(path+"/want", nil).leadsTo(path)
	m.guest.get(path).shows(http.StatusOK, "It has been asked for")

	phone.Connect(m.event)
	m.guest.Await(a, "fetched", hubtest.Item.OnServer)
	m.guest.get(path).shows(http.StatusOK, "<picture>").lacks("<template>")
}
