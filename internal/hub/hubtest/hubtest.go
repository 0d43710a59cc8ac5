// Package hubtest drives a real hub from tests: through its API as a user, and
// through the tunnel as a phone that does as the test says.
package hubtest

import (
	"cmp"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub"
)

// AdminToken is the organiser's credential on the hubs that tests start.
const AdminToken = "organiser-token"

// Loopback is the VenueNets that puts a test's viewers and phones in-network.
var Loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

// Start runs a hub in this process until stop is called or the test ends, and
// returns its organiser. Config's zero fields get values that suit a test.
func Start(t testing.TB, config hub.Config) (organiser Client, stop func()) {
	t.Helper()
	config.Data, config.Listen = cmp.Or(config.Data, t.TempDir()), cmp.Or(config.Listen, "127.0.0.1:0")
	config.AdminToken, config.SummarizeEvery = AdminToken, cmp.Or(config.SummarizeEvery, 20*time.Millisecond)
	h, err := hub.Start(t.Context(), config)
	Must(t, err)
	stop = sync.OnceFunc(func() {
		transport.CloseIdleConnections() // or the hub waits for ones that were never used
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return Client{T: t, Hub: h.URL(), Token: AdminToken}, stop
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually returns once done is true, and ends the test if that takes a minute.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	tick, deadline := time.Tick(10*time.Millisecond), time.After(time.Minute)
	for !done() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Event is an event as the API gives it to the organiser.
type Event struct {
	ID      string `json:"id"`
	Code    string `json:"code"`
	JoinURL string `json:"join_url"`
}

// Fields is a JSON object.
type Fields map[string]any

// CreateEvent creates an event that began an hour ago, unless fields say otherwise.
func (c Client) CreateEvent(fields Fields) (e Event) {
	c.T.Helper()
	body := Fields{"name": "Cup final", "zone": "Europe/Madrid", "start": time.Now().Add(-time.Hour)}
	maps.Copy(body, fields)
	c.Send(http.MethodPost, "/api/v1/events", body).Expect(http.StatusCreated).Decode(&e)
	return e
}

// Join returns a new guest of an event.
func (c Client) Join(e Event, name string) Client {
	c.T.Helper()
	var joined struct{ Token string }
	c.Token = ""
	c.Send(http.MethodPost, "/api/v1/join", Fields{"code": e.Code, "name": name}).Expect(http.StatusCreated).Decode(&joined)
	c.Token = joined.Token
	return c
}

// Cookie returns the Cookie header of a browser that holds the client's credential.
func (c Client) Cookie() string {
	c.T.Helper()
	cookie, err := http.ParseSetCookie(c.Get(c.Hub + "/signin/" + AdminToken).Header.Get("Set-Cookie"))
	Must(c.T, err)
	return cookie.Name + "=" + c.Token
}
