package hub_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"mime"
	"net/netip"
	"net/url"
	"os"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

// held is a clip on a phone.
type held struct {
	hubtest.Item
	air   *hubtest.Air
	phone *hubtest.Phone
	file  *hubtest.File
	bytes []byte
}

func (s *scene) hold(t *testing.T, clip mediatest.Clip) held {
	t.Helper()
	h := held{air: hubtest.NewAir(t, s.event), phone: hubtest.NewPhone(t), file: hubtest.ReadFile(t, clip.Write(t))}
	h.phone.Hello.Direct = netip.MustParseAddrPort("127.0.0.1:9")
	h.phone.Connect(h.air.Event).Publish(h.file)
	h.Item, h.bytes = s.north.Find(s.event, h.file.Name), read(t, h.file.Path)
	return h
}

func TestRangesAndValidatorsAreTheSameOnEachRoute(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Name: `gól "⚽" 決勝;.mp4`, Padding: 3 << 20})
	size, etags := int64(len(h.bytes)), map[string]bool{}
	for _, it := range []hubtest.Item{h.Item, s.east.Upload(s.event, "file", h.file.Path).Expect(201).Item()} {
		head := s.north.Do("HEAD", it.Content()+"?download", nil).Expect(200)
		kind, params, _ := mime.ParseMediaType(head.Header.Get("Content-Disposition"))
		if head.Header.Get("Content-Length") != fmt.Sprint(size) || head.Header.Get("Content-Type") != "video/mp4" ||
			kind != "attachment" || params["filename"] != h.file.Name {
			t.Errorf("HEAD on %s: %v", it.Racks(), head.Header)
		}
		rapid.Check(t, func(t *rapid.T) {
			edge := func(label string) int64 {
				return rapid.Int64Range(0, chunk.Count(size)).Draw(t, label)*chunk.Size + rapid.Int64Range(-2, 2).Draw(t, label)
			}
			first := min(max(edge("first"), 0), size-1)
			last := first + max(edge("length"), 0)/4
			got := s.north.Get(it.Content(), "Range", fmt.Sprintf("bytes=%d-%d", first, last))
			last = min(last, size-1)
			if got.Status != 206 || !bytes.Equal(got.Body, h.bytes[first:last+1]) ||
				got.Header.Get("Content-Range") != fmt.Sprintf("bytes %d-%d/%d", first, last, size) {
				t.Fatalf("status %d, %d bytes, %v", got.Status, len(got.Body), got.Header)
			}
		})
		etag := head.Header.Get("Etag")
		etags[etag] = true
		s.north.Get(it.Content(), "If-None-Match", etag).Expect(304)
		s.north.Get(it.Content(), "Range", fmt.Sprintf("bytes=%d-", size)).Problem(416, "Range")
		s.north.Get(it.Content(), "Range", "bytes=-0").Problem(416, "Range")
		s.north.Get(it.Content(), "Range", "seconds=0-1").Expect(200)
		s.north.Get(it.Content(), "If-Match", `"other"`).Problem(412)
		if got := s.north.Get(it.Content(), "Range", "bytes=-5", "If-Range", etag).Expect(206); !bytes.Equal(got.Body, h.bytes[size-5:]) {
			t.Errorf("the last five bytes are %x", got.Body)
		}
		if got := s.north.Get(it.Content(), "Range", "bytes=-5", "If-Range", `"other"`).Expect(200); !bytes.Equal(got.Body, h.bytes) {
			t.Error("a stale If-Range did not give the whole file")
		}
	}
	if len(etags) != 1 {
		t.Errorf("the routes' validators differ: %v", etags)
	}
	if it := s.north.Get(h.Path()).Item(); it.Replication != 1 || it.OnServer() {
		t.Errorf("one viewer's many requests made it %+v", it)
	}
}

func TestAPeekCostsOneChunk(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 20 << 20})
	before := h.air.Up.Load()
	s.east.Do("HEAD", h.Content(), nil).Expect(200)
	s.north.Get(h.Content(), "Range", "bytes=10000000-10000001").Expect(206)
	if sent := h.air.Up.Load() - before; sent > chunk.Size*5/4 {
		t.Errorf("two bytes cost %d", sent)
	}
}

func TestACrowdCostsThePhoneOneUpload(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 12 << 20})
	var viewers sync.WaitGroup
	for i := range 12 {
		viewer := s.organiser.Join(s.event, fmt.Sprint("guest-", i))
		viewers.Go(func() {
			if got := viewer.Get(h.Content()); !bytes.Equal(got.Body, h.bytes) {
				t.Errorf("status %d, %d bytes, %v", got.Status, len(got.Body), got.Err)
			}
		})
	}
	viewers.Wait()
	it := s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
	if uploads := float64(h.air.Up.Load()) / float64(len(h.bytes)); uploads > 1.05 || it.Replication != 3 {
		t.Errorf("%.2f uploads, replication %d", uploads, it.Replication)
	}
	h.phone.HangUp()
	if got := s.east.Get(h.Content()).Expect(200); !bytes.Equal(got.Body, h.bytes) {
		t.Error("the server's copy differs")
	}
	hubtest.Eventually(t, "the cache is let go", func() bool { return len(s.files("cache")) == 0 })
}

func TestOnlyTheFirstViewerIsRedirected(t *testing.T) {
	s := newScene(t, hub.Config{VenueNets: hubtest.Loopback})
	h := s.hold(t, mediatest.Clip{})
	welcome, err := h.phone.Call(s.event) // a second call takes the place of the first
	hubtest.Must(t, err)
	hubtest.Eventually(t, "the URL is signed for the new call", func() bool {
		target, _ := url.Parse(s.north.Get(h.Content()).Header.Get("Location"))
		grant, err := welcome.Key.Verify(target, time.Now().Add(phonelink.GrantLife-time.Minute))
		return err == nil && grant.File == h.file.Digest && target.Host == "127.0.0.1:9"
	})
	s.east.Do("HEAD", h.Content(), nil).Expect(307) // asking is not viewing
	s.north.Get(h.Content()).Expect(307)
	s.north.Get(h.Content() + "?via=hub").Expect(200)
	s.north.Get(h.Content(), "X-Forwarded-For", "127.0.0.1").Expect(200)
	s.east.Get(h.Content()).Expect(200)
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
	s.north.Get(h.Content()).Expect(200)
}

func TestSomePhonesGetNoViewers(t *testing.T) {
	for name, prepare := range map[string]func(*hubtest.Phone){
		"names another address": func(p *hubtest.Phone) { p.Hello.Direct = netip.MustParseAddrPort("127.0.0.99:9") },
		"is low":                func(p *hubtest.Phone) { p.Status.Battery = 9 },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, hub.Config{VenueNets: hubtest.Loopback})
			phone := hubtest.NewPhone(t)
			phone.Hello.Direct, phone.Status.AccessPoint = netip.MustParseAddrPort("127.0.0.1:9"), "02:AB:00:00:00:01"
			prepare(phone)
			phone.Connect(s.event).Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "a.jpg"}.Write(t)))
			it := s.north.Find(s.event, "a.jpg")
			s.north.Get(it.Content()).Expect(200)
			if it.Racks() != "/phone-rack/02ab00000001" {
				t.Errorf("its rack is %q", it.Racks())
			}
		})
	}
}

func TestAnItemWhosePhoneIsAwayIsFetchedOnItsReturn(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{})
	h.phone.HangUp()
	s.north.Await(h.Item, "away", func(it hubtest.Item) bool { return !it.Available && it.Racks() == "/phone-rack" })
	got := s.north.Get(h.Content())
	if got.Problem(503, "away"); got.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.restart(t, func() {})
	h.phone.Connect(s.event)
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
}

func TestWhatPassedThroughWholeOutlivesItsPhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{})
	s.north.Get(h.Content()).Expect(200)
	h.phone.HangUp()
	s.east.Get(h.Content())
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
}

func TestALostServerCopyFallsBackToThePhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.event = s.organiser.CreateEvent(hubtest.Fields{"collect": "all"})
	s.north = s.organiser.Join(s.event, "North stand")
	h := s.hold(t, mediatest.Clip{})
	s.north.Await(h.Item, "collected, and rated by the hub", func(it hubtest.Item) bool { return it.OnServer() && it.Rated() })
	hubtest.Must(t, os.Remove(s.files("rack")[0]))
	if got := s.north.Get(h.Content()).Expect(200); !bytes.Equal(got.Body, h.bytes) {
		t.Error("the phone's copy differs")
	}
}

func TestThePosterOfAClipWithoutOneTakesAFewRanges(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 40 << 20})
	poster := s.north.Get(h.Thumbnail()).Expect(200).Body
	if config, err := jpeg.DecodeConfig(bytes.NewReader(poster)); err != nil || config.Width != 320 {
		t.Errorf("the poster is %+v, %v", config, err)
	}
	s.east.Get(h.Thumbnail()).Expect(200)
	if sent, it := h.air.Up.Load(), s.north.Get(h.Path()).Item(); sent > 3<<20 || it.Replication != 1 {
		t.Errorf("it cost %d bytes, and replication is %d", sent, it.Replication)
	}
	h.phone.HangUp()
	s.north.Get(h.Thumbnail()).Expect(200)
}
