package hub_test

import (
	"context"
	"net/http"
	"reflect"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/live"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func livePath(e hubtest.Event) string { return "/api/v1/events/" + e.ID + "/live" }

// dialLive returns the status of the handshake and, if that is 101, a function that reads a message.
func dialLive(t *testing.T, c hubtest.Client, e hubtest.Event, header http.Header) (int, func() live.Message) {
	t.Helper()
	socket, answer, err := websocket.Dial(t.Context(), c.Hub+livePath(e), &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial does
	if answer == nil {
		t.Fatal(err)
	} else if err == nil {
		t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return answer.StatusCode, func() (m live.Message) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		hubtest.Must(t, wsjson.Read(ctx, socket, &m))
		return m
	}
}

func TestWhoMayOpenALiveSocket(t *testing.T) {
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	guest, outsider := organiser.Join(event, "Row F"), organiser.Join(organiser.CreateEvent(nil), "guest-1")
	for name, c := range map[string]struct {
		header http.Header
		want   int
	}{
		"a bearer":               {http.Header{"Authorization": {"Bearer " + guest.Token}}, http.StatusSwitchingProtocols},
		"the hub's page":         {http.Header{"Cookie": {guest.Cookie()}, "Origin": {guest.Hub}}, http.StatusSwitchingProtocols},
		"a page on another port": {http.Header{"Cookie": {guest.Cookie()}, "Origin": {"http://127.0.0.1:1"}}, http.StatusForbidden},
		"a sandboxed page":       {http.Header{"Cookie": {guest.Cookie()}, "Origin": {"null"}}, http.StatusForbidden},
		"a stranger":             {nil, http.StatusUnauthorized},
		"another event's guest":  {http.Header{"Cookie": {outsider.Cookie()}}, http.StatusNotFound},
	} {
		if got, _ := dialLive(t, guest, event, c.header); got != c.want {
			t.Errorf("%s: status %d, want %d", name, got, c.want)
		}
	}
	guest.Get(livePath(event)).Problem(http.StatusBadRequest, "WebSocket")
}

func TestALiveSocketFollowsAnItem(t *testing.T) {
	organiser, stop := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	owner, other := organiser.Join(event, "Row F"), organiser.Join(event, "North stand")
	_, read := dialLive(t, other, event, http.Header{"Cookie": {other.Cookie()}})
	// Being rated is a change too, and may or may not come by itself.
	hears := func(want live.Message) {
		t.Helper()
		got := read()
		for len(got.Changed) > 0 {
			got = read()
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("heard %+v, want %+v", got, want)
		}
	}

	hears(live.Message{Type: "stale"})
	it := owner.Upload(event, "file", mediatest.Photo{Name: "crowd.jpg"}.Write(t)).Expect(http.StatusCreated).Item()
	ids := []media.ItemID{media.ItemID(it.ID)}
	hears(live.Message{Type: "items", Added: ids})
	owner.Send(http.MethodPatch, it.Path(), hubtest.Fields{"visibility": "private"}).Expect(http.StatusOK)
	hears(live.Message{Type: "items", Removed: ids})
	stop() // which must not wait for the socket
}
