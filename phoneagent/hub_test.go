package phoneagent_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

const joinCode = "RIGHTCODE234"

// hub is the hub's side of the link: it welcomes a phone and follows its feed.
type hub struct {
	t        *testing.T
	identity *phonelink.Identity
	server   *httptest.Server

	mu      sync.Mutex // guards what follows
	event   media.Event
	hellos  []phonelink.Hello // those with a credential
	client  *phonelink.Client
	entries []phonelink.Entry
	status  phonelink.Status
}

// newHub starts a hub whose event began three hours ago.
func newHub(t *testing.T, edits ...func(*media.Event)) *hub {
	t.Helper()
	identity, err := phonelink.NewIdentity([]byte(media.NewID[media.EventID]()))
	check(t, err)
	h := &hub{t: t, identity: identity, event: media.Event{
		ID: media.NewID[media.EventID](), Name: "Cup final", Zone: "Europe/Madrid", Start: ago(3 * time.Hour),
	}}
	for _, edit := range edits {
		edit(&h.event)
	}
	h.listen("127.0.0.1:0")
	return h
}

func (h *hub) listen(address string) {
	listener, err := new(net.ListenConfig).Listen(h.t.Context(), "tcp", address)
	check(h.t, err)
	h.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: h, ReadHeaderTimeout: time.Minute}}
	h.server.Start()
	h.t.Cleanup(h.server.Close)
}

func (h *hub) url() phonelink.JoinURL {
	return phonelink.JoinURL{Base: h.server.URL, Code: joinCode, Key: h.identity.Fingerprint}
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call, err := h.identity.Accept(w, r)
	if err != nil {
		return
	}
	ctx := context.WithoutCancel(r.Context())
	h.mu.Lock()
	event := h.event
	h.mu.Unlock()
	switch {
	case call.Hello.Code != joinCode:
		call.Refuse(ctx, media.NoSuch("event"))
	case call.Hello.Credential == "":
		call.Describe(ctx, event)
	case call.Hello.Name == "":
		call.Refuse(ctx, media.Errorf(media.ErrInvalid, "name: is needed"))
	default:
		if client, err := call.Welcome(ctx, event); err == nil {
			h.follow(ctx, call.Hello, client)
		}
	}
}

func (h *hub) follow(ctx context.Context, hello phonelink.Hello, client *phonelink.Client) {
	defer client.Close()
	if _, err := client.Clock(ctx); err != nil { // once it answers, the phone honours grants
		return
	}
	h.mu.Lock()
	h.hellos, h.client = append(h.hellos, hello), client
	h.mu.Unlock()
	for {
		var after int64
		if seen := h.feed(); len(seen) > 0 {
			after = seen[len(seen)-1].Seq
		}
		feed, err := client.Feed(ctx, after)
		if err != nil {
			return
		}
		h.mu.Lock()
		h.entries, h.status = append(h.entries, feed.Entries...), feed.Status
		h.mu.Unlock()
	}
}

// feed returns every entry so far.
func (h *hub) feed() []phonelink.Entry {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.entries)
}

// call waits for the phone's nth call, counted from 1.
func (h *hub) call(n int) (client *phonelink.Client, hello phonelink.Hello) {
	h.t.Helper()
	eventually(h.t, "a call", func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		if len(h.hellos) >= n {
			client, hello = h.client, h.hellos[n-1]
		}
		return client != nil
	})
	return client, hello
}

// await waits for an entry that matches.
func (h *hub) await(what string, match func(phonelink.Entry) bool) (entry phonelink.Entry) {
	h.t.Helper()
	eventually(h.t, what, func() bool {
		feed := h.feed()
		i := slices.IndexFunc(feed, match)
		if i >= 0 {
			entry = feed[i]
		}
		return i >= 0
	})
	return entry
}

func (h *hub) published(name string) phonelink.Entry {
	h.t.Helper()
	return h.await("an entry for "+name, func(e phonelink.Entry) bool { return e.Name == name })
}

// next waits for a later entry for the same file.
func (h *hub) next(before phonelink.Entry) phonelink.Entry {
	h.t.Helper()
	return h.await("news of "+before.Name, func(e phonelink.Entry) bool { return e.Digest == before.Digest && e.Seq > before.Seq })
}

// expectNames fails unless the entries so far have these names, "" for Gone, in any order.
func (h *hub) expectNames(want ...string) {
	h.t.Helper()
	var got []string
	for _, e := range h.feed() {
		got = append(got, e.Name)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		h.t.Errorf("the feed has %q, want %q", got, want)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	tick, limit := time.Tick(5*time.Millisecond), time.After(time.Minute)
	for !done() {
		select {
		case <-tick:
		case <-limit:
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectKind(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Errorf("got the error %v, want %v", err, kind)
	}
}

func ago(d time.Duration) time.Time { return time.Now().Add(-d).Truncate(time.Second) }
