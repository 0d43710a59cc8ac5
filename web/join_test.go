package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
)

func named(name string) url.Values { return url.Values{"name": {name}} }

func TestJoining(t *testing.T) {
	m := newMatch(t, hub.Config{})
	join, b := "/join/"+m.event.Code, m.stranger
	b.get("/join?code=wrong").shows(http.StatusNotFound, "no event has this code", `value="wrong" aria-invalid`)
	b.get("/join?code=" + strings.ToLower(m.event.Code)).leadsTo(join)
	b.get(join+"/x;reboot").shows(http.StatusOK, "Cup final", "hyrax-agent join "+m.event.JoinURL+"<").lacks("reboot")
	b.post(join, named(" ")).shows(http.StatusBadRequest, "name: is needed")

	cookie := b.post(join, named("North stand")).leadsTo(m.path).cookie()
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || cookie.MaxAge < 300*24*3600 {
		t.Errorf("the cookie is %v", cookie)
	}
	b.Token = cookie.Value
	b.get(join).leadsTo(m.path)

	concert := m.organiser.CreateEvent(hubtest.Fields{"name": "Concert"})
	if b.post("/join/"+concert.Code, named("Row A")).leadsTo("/events/"+concert.ID).cookie() != nil {
		t.Error("joining a second event replaced the cookie of the first")
	}
	b.get("/").shows(http.StatusOK, "Cup final", "Concert")
	m.guest.get("/").shows(http.StatusOK, "Cup final").lacks("Concert")
}

func TestAGuestWhoIsTooFastKeepsTheirCookie(t *testing.T) {
	m := newMatch(t, hub.Config{GuestRate: 0.001})
	m.guest.get("/").shows(http.StatusOK)
	if m.guest.post("/join/"+m.event.Code, named("Row A")).shows(http.StatusTooManyRequests).cookie() != nil {
		t.Error("the cookie was replaced")
	}
}

func TestSigningIn(t *testing.T) {
	m := newMatch(t, hub.Config{})
	link, stale := "/signin/"+hubtest.AdminToken, m.stranger
	stale.Token = "from-another-hub"
	for name, tt := range map[string]struct {
		answer page
		want   string // in the cookie
	}{
		"a stranger":       {m.stranger.get(link).leadsTo("/"), hubtest.AdminToken},
		"a stale cookie":   {stale.get(link).leadsTo("/"), hubtest.AdminToken},
		"the same again":   {m.organiser.get(link).leadsTo("/"), hubtest.AdminToken},
		"a guest's link":   {m.stranger.get("/signin/"+m.guest.Token).shows(http.StatusOK, "Are you", "Row F"), ""},
		"it is their own":  {m.stranger.post("/signin/"+m.guest.Token, nil).leadsTo(m.path), m.guest.Token},
		"a wrong link":     {m.guest.get("/signin/wrong").shows(http.StatusUnauthorized), ""},
		"a guest is asked": {m.guest.get(link).shows(http.StatusOK, "Switch to the organiser?", "Row F"), ""},
		"a guest agrees":   {m.guest.post(link, nil).leadsTo("/"), hubtest.AdminToken},
	} {
		got := ""
		if cookie := tt.answer.cookie(); cookie != nil {
			got = cookie.Value
		}
		if got != tt.want {
			t.Errorf("%s: the cookie was set to %q, want %q", name, got, tt.want)
		}
	}
}

func TestTheCookieIsSecureBehindHTTPS(t *testing.T) {
	m := newMatch(t, hub.Config{PublicURL: "https://hub.test"})
	for host, want := range map[string]bool{"hub.test": true, "127.0.0.1": false} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, m.guest.Hub+"/signin/"+m.guest.Token, nil)
		hubtest.Must(t, err)
		req.Host, req.Close = host, true
		resp, err := new(http.Transport).RoundTrip(req)
		hubtest.Must(t, err)
		hubtest.Must(t, resp.Body.Close())
		if got := resp.Cookies()[0].Secure; got != want {
			t.Errorf("as %s, Secure is %t", host, got)
		}
	}
}
