package hub_test

import (
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/media/mediatest"
)

// Two hubs with the same items would give the same cursor if it could be read.
func TestACursorMeansNothingButToItsHub(t *testing.T) {
	t.Parallel()
	var given sync.Map
	for _, name := range []string{"one hub", "another"} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, hub.Config{})
			s.upload(t, mediatest.Photo{Name: "earlier.jpg", Start: kickOff})
			s.upload(t, mediatest.Photo{Name: "later.jpg", Start: kickOff.Add(time.Minute)})
			next := s.east.Search(s.event, "limit=1").Next
			if _, same := given.LoadOrStore(next, true); same {
				t.Errorf("both hubs gave the cursor %q", next)
			}
			s.restart(t, func() {})
			if again, rest := s.east.Search(s.event, "limit=1").Next, s.east.Search(s.event, "cursor="+next).Names(); again != next || rest != "earlier.jpg" {
				t.Errorf("after a restart %q is %q, and leads to %q", next, again, rest)
			}
			s.east.Get(s.event.Items()+"?cursor=AAAA"+next).Problem(400, "cursor")
		})
	}
}
