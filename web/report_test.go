package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestAGuestReportsAnItemOnce(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item := m.add(t, mediatest.Photo{})
	neighbour := browser{m.organiser.Join(m.event, "guest-2")}
	report := func(reason, words string) page {
		return neighbour.post(item+"/reports", url.Values{"reason": {reason}, "words": {words}})
	}

	report("dull", "</textarea><b>").shows(http.StatusBadRequest, "reason: must be one of", "&lt;/textarea&gt;&lt;b&gt;")
	report("other", strings.Repeat("é", 501)).shows(http.StatusBadRequest, "words: may have up to 500")
	report("other", "\x1b[2J").shows(http.StatusBadRequest, "words: may hold only text")
	report("privacy", "That is me").leadsTo(item + "#report")
	neighbour.get(item).shows(http.StatusOK, "You reported this", "will decide whether to hide").lacks(item + "/reports")
	m.guest.get(item).shows(http.StatusOK).lacks("You reported this", "That is me")

	var again struct{ Reason, Words string }
	neighbour.Send(http.MethodPost, "/api/v1"+item+"/reports", hubtest.Fields{"reason": "other"}).Expect(http.StatusOK).Decode(&again)
	if again.Reason != "privacy" || again.Words != "That is me" {
		t.Errorf("the report became %+v", again)
	}
	m.guest.showTo(item, "private")
	report("other", "").shows(http.StatusNotFound)
}

func TestAGuestsWaitingReportsAreBounded(t *testing.T) {
	m := newMatch(t, hub.Config{})
	neighbour := browser{m.organiser.Join(m.event, "guest-2")}
	report := func(item string) hubtest.Response {
		return neighbour.Send(http.MethodPost, "/api/v1"+item+"/reports", hubtest.Fields{"reason": "offensive"})
	}
	var item string
	for i := range 50 {
		item = m.add(t, mediatest.Photo{Name: fmt.Sprint(i, ".jpg"), Width: 16, Height: 16})
		report(item).Expect(http.StatusCreated)
	}
	last := m.add(t, mediatest.Photo{Name: "last.jpg"})
	report(last).Problem(http.StatusTooManyRequests, "speak to an organiser")
	m.organiser.post(item+"/delete", nil)
	report(last).Expect(http.StatusCreated)
}
