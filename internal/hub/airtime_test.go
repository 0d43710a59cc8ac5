package hub_test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

// holdUp has a phone answer so many reads of a file, and no more until release.
// It returns once it has been asked for another.
func holdUp(t *testing.T, f *hubtest.File, answered int64) (await, release func()) {
	var reads atomic.Int64
	released := make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	f.BeforeRead = func() {
		if reads.Add(1) > answered {
			<-released
		}
	}
	return func() { hubtest.Eventually(t, "a read is held up", func() bool { return reads.Load() > answered }) }, release
}

// view fetches all of an item in the background. The result checks its bytes.
func view(t *testing.T, c hubtest.Client, it hubtest.Item, want []byte) (check func()) {
	answer := make(chan hubtest.Response, 1)
	go func() { answer <- c.Get(it.Content()) }()
	return func() {
		t.Helper()
		if got := <-answer; got.Status != 200 || !bytes.Equal(got.Body, want) {
			t.Errorf("status %d, with %d bytes of %d: %v", got.Status, len(got.Body), len(want), got.Err)
		}
	}
}

func TestAViewerCarriesOnWhenItsPhoneCallsAgain(t *testing.T) {
	s := newScene(t, hub.Config{})
	air, file := hubtest.NewAir(t, s.event), hubtest.ReadFile(t, mediatest.Clip{Padding: 6 << 20}.Write(t))
	await, release := holdUp(t, file, 2)
	phone := hubtest.NewPhone(t).Connect(air.Event)
	phone.Publish(file)
	it := s.north.Find(s.event, file.Name)
	check := view(t, s.north, it, read(t, file.Path))
	await()
	phone.HangUp()
	release()
	phone.Connect(air.Event)
	// The read that was answered last may have been cut off too.
	if check(); air.Up.Load() > file.Size+4*chunk.Size {
		t.Errorf("%d bytes cost %d", file.Size, air.Up.Load())
	}
}

func TestAViewerIsHandedOnToAnotherHolder(t *testing.T) {
	for _, fault := range []string{"hangs up", "lies"} {
		t.Run(fault, func(t *testing.T) {
			s := newScene(t, hub.Config{})
			file := hubtest.ReadFile(t, mediatest.Clip{Padding: 3 << 20}.Write(t))
			original, faulty := read(t, file.Path), *file
			await, _ := holdUp(t, &faulty, 1)
			if fault == "lies" {
				wrong := bytes.Clone(original)
				wrong[2<<20]++
				faulty.Path, faulty.BeforeRead = write(t, file.Name, wrong), nil
			}
			first := hubtest.NewPhone(t).Connect(linkOf(s.north, s.event))
			first.Publish(&faulty)
			it := s.north.Find(s.event, file.Name)
			air := hubtest.NewAir(t, linkOf(s.north, s.event))
			second := hubtest.NewPhone(t).Connect(air.Event)
			second.Publish(file)
			second.Publish(photo(t, "after.jpg"))
			s.north.Find(s.event, "after.jpg")

			check := view(t, s.north, it, original)
			if fault == "hangs up" {
				await()
				first.HangUp()
			}
			check()
			if _, doubts := first.Heard(); (doubts > 0) != (fault == "lies") || air.Up.Load() > file.Size-chunk.Size/2 {
				t.Errorf("the first phone was doubted %d times, and the second sent %d bytes of %d", doubts, air.Up.Load(), file.Size)
			}
		})
	}
}

func TestAPullResumesAfterARestartWithTheChunksThatAreSound(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 4 << 20})
	const before = 12 * chunk.Size
	s.north.Get(h.Content(), "Range", fmt.Sprint("bytes=0-", before-1)).Expect(206)
	s.restart(t, func() {
		path := strings.TrimSuffix(s.files("cache")[0], ".ledger")
		torn := read(t, path)
		torn[5*chunk.Size]++ // as a loss of power may leave it
		hubtest.Must(t, os.WriteFile(path, torn, 0o600))
		hubtest.Must(t, os.WriteFile(filepath.Join(s.data, "cache", "of no item"), torn, 0o600))
	})
	air := hubtest.NewAir(t, s.event)
	h.phone.Connect(air.Event)
	s.north.Await(h.Item, "back", func(it hubtest.Item) bool { return it.Available })
	view(t, s.north, h.Item, h.bytes)()
	if extra := air.Up.Load() - (h.file.Size - before + chunk.Size); extra < 0 || extra > chunk.Size/4 || len(s.files("cache")) != 2 {
		t.Errorf("%d bytes more than were lacking came, and the cache has %q", extra, s.files("cache"))
	}

	s.restart(t, func() {})
	if !s.north.Get(h.Path()).Item().Available {
		t.Error("what is whole in the cache is not available")
	}
	view(t, s.north, h.Item, h.bytes)()
}

func TestAPhoneThatWithholdsIsNotAvailableAndGetsNoViewers(t *testing.T) {
	s := newScene(t, hub.Config{VenueNets: hubtest.Loopback})
	h := s.hold(t, mediatest.Clip{})
	h.phone.SetStatus(phonelink.Status{Withholding: phonelink.DataCap})
	s.north.Await(h.Item, "not available", func(it hubtest.Item) bool { return !it.Available })
	got := s.north.Get(h.Content())
	if got.Problem(503, "data cap"); got.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	h.phone.SetStatus(phonelink.Status{})
	s.north.Await(h.Item, "fetched once the phone may", hubtest.Item.OnServer)
}

func TestAViewerTakesOverACopyThatIsWaitingItsTurn(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 3 << 20})
	// While the phone sends another item to a viewer, its copies are held back.
	other := hubtest.ReadFile(t, mediatest.Photo{Name: "other.jpg"}.Write(t))
	await, _ := holdUp(t, other, 0)
	h.phone.Publish(other)
	ask(t, s.north, s.north.Find(s.event, other.Name).Content())
	await()
	s.organiser.Send("PATCH", s.at(""), hubtest.Fields{"collect": "all"}).Expect(200)

	view(t, s.east, h.Item, h.bytes)()
	s.north.Await(h.Item, "on the server rack", hubtest.Item.OnServer)
	if sent := h.air.Up.Load(); sent > h.file.Size+chunk.Size/2 {
		t.Errorf("%d bytes cost %d", h.file.Size, sent)
	}
}

func TestUploadsOfEachKindTakeTurnsAndOneThatStallsHoldsUpNoOther(t *testing.T) {
	s := newScene(t, hub.Config{})
	uploaded := func() int {
		metrics := s.organiser.Get("/metrics").Expect(200).Body
		count, err := strconv.ParseFloat(string(regexp.MustCompile(`bytes_total\{class="upload"\} (\S+)`).FindSubmatch(metrics)[1]), 64)
		hubtest.Must(t, err)
		return int(count)
	}
	path := mediatest.Clip{Padding: 1 << 20}.Write(t)
	clip := read(t, path)

	stalled, err := net.Dial("tcp", strings.TrimPrefix(s.east.Hub, "http://"))
	hubtest.Must(t, err)
	defer stalled.Close()
	const sent = 5000
	fmt.Fprintf(stalled, "PATCH %s HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nTus-Resumable: 1.0.0\r\nUpload-Offset: 0\r\n"+
		"Content-Type: application/offset+octet-stream\r\nContent-Length: %d\r\n\r\n%s", s.east.Begin(len(clip)).Begun(), s.east.Token, len(clip), clip[:sent])
	hubtest.Eventually(t, "an upload has stalled", func() bool { return uploaded() == sent })

	s.north.Upload(s.event, "file", path).Expect(201)
	s.organiser.Join(s.event, "Row F").Resumably(clip)
	if got := uploaded(); got != sent+2*len(clip) {
		t.Errorf("%d bytes came in turns, of %d", got, sent+2*len(clip))
	}
}
