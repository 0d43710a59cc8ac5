package hub_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

func photo(t *testing.T, name string) *hubtest.File {
	t.Helper()
	return hubtest.ReadFile(t, mediatest.Photo{Name: name, Device: name, Start: kickOff}.Write(t))
}

// settle returns once the hub has recorded all that a phone has published.
func (s *scene) settle(t *testing.T, phone *hubtest.Phone) {
	t.Helper()
	last := photo(t, access.NewCode())
	phone.Publish(last)
	s.organiser.Do("DELETE", s.north.Find(s.event, last.Name).Path(), nil).Expect(204)
}

func TestAPhoneNeedsTheCodeAndTheHubNeedsItsKey(t *testing.T) {
	s := newScene(t, hub.Config{})
	wrongCode, wrongKey := s.event, s.event
	wrongCode.JoinURL = strings.Replace(s.event.JoinURL, s.event.Code, "WRONG", 1)
	wrongKey.JoinURL = s.event.JoinURL[:len(s.event.JoinURL)-8] + "aaaaaaaa"
	if _, err := hubtest.NewPhone(t).Call(wrongCode); !errors.Is(err, media.ErrNotFound) {
		t.Errorf("with a wrong code: %v", err)
	}
	if _, err := hubtest.NewPhone(t).Call(wrongKey); !errors.Is(err, phonelink.ErrWrongHub) {
		t.Errorf("with a wrong key: %v", err)
	}
}

func TestWrongBytesAreNeitherServedNorStored(t *testing.T) {
	for name, c := range map[string]struct {
		at        int
		ownHashes bool
	}{"first chunk": {9, false}, "a later chunk": {5*chunk.Size + 9, false}, "with hashes to match": {5*chunk.Size + 9, true}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, hub.Config{})
			h := s.hold(t, mediatest.Clip{Padding: 2 << 20})
			wrong := bytes.Clone(h.bytes)
			wrong[c.at]++
			if h.file.Path = write(t, "wrong", wrong); c.ownHashes {
				h.file.Hashes, _ = chunk.Sum(bytes.NewReader(wrong))
			}
			h.phone.Publish(h.file)

			switch got := s.north.Get(h.Content()); {
			case got.Status != 200:
				got.Problem(503, "not the one that it published")
			case got.Err == nil || len(got.Body) > c.at || !bytes.HasPrefix(h.bytes, got.Body):
				t.Fatalf("served %d bytes, %v", len(got.Body), got.Err)
			}
			hubtest.Eventually(t, "the phone is doubted", func() bool { _, doubts := h.phone.Heard(); return doubts > 0 })
			s.awaitNoFiles(t)
		})
	}
}

func TestWrongBytesAreNotCollected(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.event = s.organiser.CreateEvent(hubtest.Fields{"collect": "all"})
	file := photo(t, "a.jpg")
	file.Path = write(t, "wrong", make([]byte, file.Size))
	phone := hubtest.NewPhone(t).Connect(s.event)
	phone.Publish(file)
	hubtest.Eventually(t, "the item goes", func() bool {
		_, doubts := phone.Heard()
		return doubts > 0 && s.organiser.Search(s.event, "").Total == 0
	})
	s.awaitNoFiles(t)
}

func TestAClaimToAnothersDigestTouchesNothingOfTheirs(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{})
	liar, claim := hubtest.NewPhone(t).Connect(s.event), *h.file
	claim.Name, claim.Path = "claim.mp4", write(t, "wrong", make([]byte, claim.Size))
	liar.Publish(&claim)
	s.north.Get(h.Content()).Expect(200)
	s.north.Get(s.north.Find(s.event, claim.Name).Content()).Problem(503)
	claim.Gone = true
	liar.Publish(&claim)
	s.settle(t, liar)
	s.north.Get(h.Content()).Expect(200)
}

func TestImpossibleEntriesAreRefusedAndStopNoOther(t *testing.T) {
	s := newScene(t, hub.Config{})
	phone := hubtest.NewPhone(t)
	lies := []func(*hubtest.File){
		func(f *hubtest.File) { f.Size = media.MaxFileSize + 1 },
		func(f *hubtest.File) { f.Size = -1 },
		func(f *hubtest.File) { f.Format = "html" },
		func(f *hubtest.File) { f.Start = time.Time{} },
		func(f *hubtest.File) { f.Duration = -time.Second },
	}
	for _, lie := range lies {
		file := photo(t, access.NewCode())
		lie(file)
		phone.Publish(file)
	}
	odd := photo(t, "odd")
	odd.Name, odd.Place, odd.Picture = "../..\\a\r\nb.jpg", &media.Point{Lat: 91}, []byte("<html>")
	phone.Publish(odd)
	phone.Connect(s.event)

	it := s.north.Find(s.event, "a  b.jpg")
	if page := s.north.Search(s.event, ""); page.Total != 1 || it.Lat != nil {
		t.Errorf("found %+v", page)
	}
	if got := s.north.Get(it.Thumbnail()).Expect(200); !bytes.HasPrefix(got.Body, []byte{0xff, 0xd8}) {
		t.Errorf("the preview is %q", got.Body)
	}
	notices, _ := phone.Heard()
	if refused := slices.DeleteFunc(notices, func(n phonelink.Notice) bool { return n.Refusal == "" }); len(refused) != len(lies) {
		t.Errorf("the refusals are %+v", refused)
	}
}

func TestAnItemLastsAsLongAsACopy(t *testing.T) {
	s := newScene(t, hub.Config{})
	phone, only, copied := hubtest.NewPhone(t).Connect(s.event), photo(t, "only.jpg"), photo(t, "copied.jpg")
	only.Picture = read(t, only.Path)
	phone.Publish(only)
	phone.Publish(copied)
	lost, safe := s.north.Find(s.event, only.Name), s.north.Find(s.event, copied.Name)
	s.north.Get(safe.Content()).Expect(200)
	s.east.Get(safe.Content()).Expect(200)
	s.north.Await(safe, "on the server rack", hubtest.Item.OnServer)

	only.Gone, copied.Gone = true, true
	phone.Publish(only)
	phone.Publish(copied)
	s.north.AwaitGone(lost)
	s.north.Await(safe, "only on the server rack", func(it hubtest.Item) bool { return it.Racks() == "/server-rack" })
	hubtest.Eventually(t, "the lost item's preview is erased", func() bool {
		return !strings.Contains(strings.Join(s.files("previews"), " "), only.Digest.String())
	})

	only.Gone, only.Name = false, "renamed.jpg"
	phone.Publish(only)
	if back := s.north.Find(s.event, only.Name); back.ID != lost.ID {
		t.Errorf("it came back as %s, and was %s", back.ID, lost.ID)
	}
}

func TestADeletedItemIsNotPublishedAgainNorAnEditOfIt(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{})
	s.organiser.Do("DELETE", h.Path(), nil).Expect(204)
	notices, _ := h.phone.Heard()
	if last := notices[len(notices)-1]; last.State != media.Deleted || last.Epoch == 0 {
		t.Errorf("when the deletion returned, the phone had heard %+v", last)
	}
	edit := photo(t, "edit.jpg")
	edit.Replaces = h.file.Digest
	h.phone.Publish(h.file)
	h.phone.Publish(edit)
	s.settle(t, h.phone)
	if page := s.north.Search(s.event, ""); page.Total != 0 {
		t.Errorf("found %+v", page)
	}
}

func TestMapsRunOnceAndSlowOrFailingOnesHoldUpNoOther(t *testing.T) {
	s := newScene(t, hub.Config{})
	var runs atomic.Int64
	honest := func(f *hubtest.File) ([]byte, error) {
		return jobs.Map(t.Context(), jobs.Quality, jobs.Input{Source: bytes.NewReader(read(t, f.Path)), Facts: f.Facts})
	}
	stuck, flaky, absurd, good := photo(t, "stuck"), photo(t, "flaky"), photo(t, "absurd"), photo(t, "good")
	var failed atomic.Bool
	stuck.Map = func() ([]byte, error) { <-t.Context().Done(); return nil, t.Context().Err() }
	flaky.Map = func() ([]byte, error) {
		if !failed.Swap(true) {
			return nil, errors.New("not just now")
		}
		return honest(flaky)
	}
	absurd.Map = func() ([]byte, error) { return []byte{2, 0x7f, 0xf8, 0, 0, 0, 0, 0, 1}, nil } // NaN
	good.Map = func() ([]byte, error) { runs.Add(1); return honest(good) }
	hubtest.NewPhone(t).Connect(s.event).Publish(stuck)
	s.north.Find(s.event, stuck.Name)
	phone := hubtest.NewPhone(t).Connect(s.event)
	for _, f := range []*hubtest.File{good, absurd, flaky} {
		phone.Publish(f)
	}
	s.north.Await(s.north.Find(s.event, flaky.Name), "rated", hubtest.Item.Rated)
	s.north.Await(s.north.Find(s.event, good.Name), "rated", hubtest.Item.Rated)
	if got := s.north.Search(s.event, "min_quality=0"); got.Total != 2 || runs.Load() != 1 {
		t.Errorf("rated %q, and mapped the good one %d times", got.Names(), runs.Load())
	}
}

func TestAWithdrawnFileLeavesTheServerRackToo(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{})
	s.north.Get(h.Content()).Expect(200)
	s.east.Get(h.Content()).Expect(200)
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
	h.file.Gone, h.file.Withdrawn = true, true
	h.phone.Publish(h.file)
	s.north.AwaitGone(h.Item)
	s.awaitNoFiles(t)
}

func TestAPhonesClockIsCorrected(t *testing.T) {
	s := newScene(t, hub.Config{})
	phone, byClock, bySatellite := hubtest.NewPhone(t), photo(t, "clock"), photo(t, "satellite")
	phone.Ahead, bySatellite.TimeSource = time.Hour, media.TimeGPS
	phone.Publish(byClock)
	phone.Publish(bySatellite)
	phone.Connect(s.event)
	for name, want := range map[string]time.Time{"clock": kickOff.Add(-time.Hour), "satellite": kickOff} {
		if got := s.north.Find(s.event, name).Start; got.Sub(want).Abs() > 10*time.Second {
			t.Errorf("%s starts at %v, want %v", name, got, want)
		}
	}
}
