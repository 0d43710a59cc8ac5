package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// watch fetches an item as a player does, following a redirect.
func watch(viewer hubtest.Client, it hubtest.Item, want []byte) error {
	got := viewer.Get(it.Content())
	if got.Status == 307 {
		got = viewer.Get(got.Header.Get("Location"))
	}
	if got.Status != 200 || !bytes.Equal(got.Body, want) {
		return fmt.Errorf("status %d, with %d bytes of %d", got.Status, len(got.Body), len(want))
	}
	return nil
}

func TestFiftyViewersCostAPhoneAtMostTwoUploads(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("what a process writes is read from /proc")
	}
	for _, c := range []struct {
		name    string
		flags   []string
		uploads float64 // not counting the overhead
		stored  bool
	}{
		{"in-network", []string{"--venue-net", "127.0.0.0/8"}, 2, true},
		{"outside", []string{"--venue-net", "10.0.0.0/8"}, 1, true},
		{"in-network with no room on the server rack", []string{"--venue-net", "127.0.0.0/8", "--rack-budget", "0"}, 2, false},
		{"outside with no room on the server rack", []string{"--venue-net", "10.0.0.0/8", "--rack-budget", "0"}, 1, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.uploads == 1 && os.Getenv("HYRAX_SOAK") == "" {
				t.Skip("set HYRAX_SOAK=1")
			}
			t.Parallel()
			hub := programs.StartHub(t, t.TempDir(), c.flags...)
			m := &match{hub: hub, event: hub.CreateEvent(nil), phone: programs.NewPhone(t), now: time.Now().Add(-time.Minute)}
			agent := m.phone.Join(m.event)
			viewers := make([]hubtest.Client, 50)
			for i := range viewers {
				viewers[i] = hub.Join(m.event, fmt.Sprint("guest-", i))
			}
			for _, atOnce := range []int{len(viewers), 1} {
				clip := mediatest.Clip{Name: fmt.Sprint(atOnce, ".mp4"), Padding: 4<<20 + int64(atOnce)}
				_, original := m.shoot(t, clip)
				it := hub.Await(hub.Find(m.event, clip.Name), "rated", hubtest.Item.Rated)

				before := agent.Written()
				var crowd errgroup.Group
				crowd.SetLimit(atOnce)
				for _, viewer := range viewers {
					crowd.Go(func() error { return watch(viewer, it, original) })
				}
				hubtest.Must(t, crowd.Wait())
				hub.Await(it, "where it belongs", func(it hubtest.Item) bool { return it.OnServer() == c.stored })
				uploads := float64(agent.Written()-before) / float64(len(original))
				if t.Logf("%d at once: %.3f uploads", atOnce, uploads); uploads > c.uploads+0.1 || uploads < 1 {
					t.Errorf("%d at once cost %.3f uploads", atOnce, uploads)
				}
			}
		})
	}
}
