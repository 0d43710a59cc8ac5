package hub_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// stalled publishes photos from a new phone that never sends their bytes, and
// returns them with a count of the reads that it is holding up.
func (s *scene) stalled(t *testing.T, photos int) (items []hubtest.Item, reads *atomic.Int64) {
	t.Helper()
	phone, reads := hubtest.NewPhone(t).Connect(s.event), new(atomic.Int64)
	for i := range photos {
		f := photo(t, fmt.Sprintf("%p-%d", phone, i))
		f.BeforeRead = func() {
			reads.Add(1)
			<-t.Context().Done()
		}
		phone.Publish(f)
		items = append(items, s.north.Find(s.event, f.Name))
	}
	return items, reads
}

// ask requests a path in the background, until the test ends.
func ask(t *testing.T, c hubtest.Client, path string) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.Hub+path, nil)
	hubtest.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+c.Token)
	var asking sync.WaitGroup
	t.Cleanup(asking.Wait)
	asking.Go(func() {
		if resp, err := http.DefaultClient.Do(req); err == nil {
			resp.Body.Close()
		}
	})
}

func TestWhatIsWholeWaitsBehindNoStalledPhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	for range 4 { // as many as are collected from at once
		items, _ := s.stalled(t, 1)
		ask(t, s.north, items[0].Content())
		ask(t, s.east, items[0].Content())
		s.north.Await(items[0], "wanted", func(it hubtest.Item) bool { return it.Replication == 2 })
	}
	h := s.hold(t, mediatest.Clip{})
	s.north.Get(h.Content()).Expect(200)
	s.east.Get(h.Content()).Expect(200)
	h.phone.HangUp()
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
}

func TestAStalledPhoneHoldsUpOnlyItsOwnPreviews(t *testing.T) {
	s := newScene(t, hub.Config{})
	items, reads := s.stalled(t, 12)
	for _, it := range items {
		ask(t, s.north, it.Thumbnail())
	}
	hubtest.Eventually(t, "the phone is asked", func() bool { return reads.Load() > 0 })
	s.north.Get(s.hold(t, mediatest.Clip{}).Thumbnail()).Expect(200)
	if n := reads.Load(); n > 3 {
		t.Errorf("the stalled phone was asked for %d files", n)
	}
}

func TestAViewerIsToldOfASilentPhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	items, _ := s.stalled(t, 1)
	s.north.Get(items[0].Content()).Problem(503, "phone")
}

func TestAPausedViewerKeepsNoDeletedBytesOnDisk(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 30 << 20})
	paused := s.north.Open("GET", h.Content(), nil)
	defer paused.Body.Close()
	s.organiser.Do("DELETE", h.Path(), nil).Expect(204)
	s.awaitNoFiles(t)
}

func TestAFileThatCannotBeErasedHoldsUpNoOther(t *testing.T) {
	s := newScene(t, hub.Config{})
	stuck := s.north.Await(s.upload(t, mediatest.Photo{Device: "stuck"}), "rated", hubtest.Item.Rated)
	path := s.files("rack")[0]
	hubtest.Must(t, os.Remove(path))
	hubtest.Must(t, os.MkdirAll(filepath.Join(path, "in the way"), 0o700))
	s.north.Do("DELETE", stuck.Path(), nil).Expect(204)
	s.north.Do("DELETE", s.upload(t, mediatest.Photo{}).Path(), nil).Expect(204)
	s.awaitNoFiles(t)

	s.restart(t, func() { hubtest.Must(t, os.Remove(filepath.Join(path, "in the way"))) })
	hubtest.Eventually(t, "it is erased at last", func() bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
