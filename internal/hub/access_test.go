package hub_test

import (
	"net/http"
	"strings"
	"testing"

	"hyraxtube/internal/access"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestEveryCallAgainstEveryRole(t *testing.T) {
	s := newScene(t, hub.Config{})
	open, private := s.upload(t, mediatest.Photo{Device: "one"}), s.upload(t, mediatest.Photo{Device: "two"})
	s.north.Send("PATCH", private.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	stranger, forger := s.north, s.north
	stranger.Token, forger.Token = "", access.NewCredential()
	outsider := s.organiser.Join(s.organiser.CreateEvent(nil), "Another event")
	roles := []hubtest.Client{stranger, forger, outsider, s.east, s.organiser, s.north}
	event, caption := "/api/v1/events/"+s.event.ID, hubtest.Fields{"caption": "x"}

	for _, call := range []struct {
		method, path string
		body         any
		want         [6]int // stranger, forger, outsider, guest, organiser, owner
	}{
		{"POST", "/api/v1/events", hubtest.Fields{"name": "x", "zone": "UTC"}, [6]int{401, 401, 403, 403, 201, 403}},
		{"GET", event, nil, [6]int{401, 401, 404, 200, 200, 200}},
		{"GET", event + "/qr", nil, [6]int{401, 401, 404, 403, 200, 403}},
		{"GET", s.event.Items(), nil, [6]int{401, 401, 404, 200, 200, 200}},
		{"POST", s.event.Items(), nil, [6]int{401, 401, 404, 400, 400, 400}},
		{"GET", open.Path(), nil, [6]int{401, 401, 404, 200, 200, 200}},
		{"GET", open.Content(), nil, [6]int{401, 401, 404, 200, 200, 200}},
		{"GET", open.Thumbnail(), nil, [6]int{401, 401, 404, 200, 200, 200}},
		{"PATCH", open.Path(), caption, [6]int{401, 401, 404, 403, 403, 200}},
		{"GET", private.Path(), nil, [6]int{401, 401, 404, 404, 404, 200}},
		{"GET", private.Content(), nil, [6]int{401, 401, 404, 404, 404, 200}},
		{"GET", private.Thumbnail(), nil, [6]int{401, 401, 404, 404, 404, 200}},
		{"PATCH", private.Path(), caption, [6]int{401, 401, 404, 404, 404, 200}},
		{"DELETE", private.Path(), nil, [6]int{401, 401, 404, 404, 204, 404}},
		{"DELETE", open.Path(), nil, [6]int{401, 401, 404, 403, 204, 404}},
		{"GET", "/api/v1/nothing", nil, [6]int{401, 401, 404, 404, 404, 404}},
		{"PUT", event, nil, [6]int{401, 401, 405, 405, 405, 405}},
	} {
		for i, role := range roles {
			got := role.Send(call.method, call.path, call.body)
			if got.Status != call.want[i] {
				t.Errorf("%s %s as role %d: %d, want %d", call.method, call.path, i, got.Status, call.want[i])
			} else if got.Status >= 400 {
				got.Problem(got.Status)
			}
		}
	}
}

func TestAPrivateItemIsCountedForItsOwnerAlone(t *testing.T) {
	s := newScene(t, hub.Config{})
	it := s.upload(t, mediatest.Photo{})
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	for _, other := range []hubtest.Client{s.east, s.organiser} {
		if page := other.Search(s.event, ""); page.Total != 0 || len(page.Items) != 0 || len(page.Histogram.Counts) != 0 {
			t.Errorf("another sees %+v", page)
		}
	}
	if page := s.north.Search(s.event, ""); page.Total != 1 {
		t.Errorf("the owner sees %+v", page)
	}
}

func TestGuestsDoNotLearnTheCodeOrOtherEvents(t *testing.T) {
	s := newScene(t, hub.Config{})
	other := s.organiser.CreateEvent(nil)
	body := string(s.north.Get("/api/v1/events").Expect(200).Body)
	if !strings.Contains(body, s.event.ID) || strings.Contains(body, s.event.Code) || strings.Contains(body, other.ID) {
		t.Errorf("a guest's events: %s", body)
	}
}

func TestWrongCodesNeverLockOutTheRightOne(t *testing.T) {
	s := newScene(t, hub.Config{})
	guess := func() hubtest.Response {
		return s.north.Send("POST", "/api/v1/join", hubtest.Fields{"code": "WRONG", "name": "x"})
	}
	guess().Problem(404, "code")
	hubtest.Eventually(t, "guessing is limited", func() bool { return guess().Status == http.StatusTooManyRequests })
	typed := s.event
	typed.Code = " " + strings.ToLower(typed.Code[:4]+"-"+typed.Code[4:])
	s.organiser.Join(typed, "Late").Search(s.event, "")
}

func TestAGuestIsLimitedByCredentialAndNotByAddress(t *testing.T) {
	s := newScene(t, hub.Config{GuestRate: 1})
	hubtest.Eventually(t, "the guest is limited", func() bool {
		got := s.north.Get(s.event.Items())
		return got.Status == http.StatusTooManyRequests && got.Header.Get("Retry-After") != ""
	})
	s.east.Search(s.event, "")
}

func TestAnotherSiteCannotUseAGuestsCookie(t *testing.T) {
	s := newScene(t, hub.Config{})
	it, browser := s.upload(t, mediatest.Photo{}), s.north
	browser.Token = ""
	cookie := s.north.Cookie()
	browser.Do("DELETE", it.Path(), nil, "Cookie", cookie, "Origin", "http://elsewhere.example").Problem(403)
	browser.Do("DELETE", it.Path(), nil, "Cookie", cookie, "Origin", browser.Hub).Expect(204)
}

func TestTwoHubsOnOneHostKeepSeparateCookies(t *testing.T) {
	one, _ := hubtest.Start(t, hub.Config{})
	two, _ := hubtest.Start(t, hub.Config{})
	if one.Cookie() == two.Cookie() {
		t.Errorf("both use %s", one.Cookie())
	}
}
