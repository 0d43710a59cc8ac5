package hub_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

const uploads = "/api/v1/uploads"

// partOf returns the file in which the hub keeps what has arrived of an upload.
func (s *scene) partOf(upload string) string {
	return filepath.Join(s.data, "uploads", filepath.Base(upload)+".part")
}

// sendPart begins a PATCH of a whole file, and returns its connection once the hub has the first n bytes.
func (s *scene) sendPart(t *testing.T, upload string, file []byte, n int) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.north.Hub, "http://"))
	hubtest.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "PATCH %s HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nTus-Resumable: 1.0.0\r\n"+
		"Content-Type: %s\r\nUpload-Offset: 0\r\nContent-Length: %d\r\n\r\n%s", upload, s.north.Token, hubtest.Piece, len(file), file[:n])
	hubtest.Must(t, err)
	hubtest.Eventually(t, "the bytes arrive", func() bool {
		info, err := os.Stat(s.partOf(upload))
		return err == nil && info.Size() == int64(n)
	})
	return conn
}

func TestTusPublishesWithTheLastPieceAndMakesNoCopy(t *testing.T) {
	s := newScene(t, hub.Config{})
	file := mediatest.Photo{}.Bytes(t)
	metadata := []string{"name", "C:\\DCIM\\¡Gol!.jpg", "filetype", "text/html"}
	begun := s.north.Begin(len(file), metadata...)
	upload := begun.Begun()
	if h := begun.Header; h.Get("Location") != s.north.Hub+upload || h.Get("Upload-Expires") == "" {
		t.Errorf("begun with %v", h)
	}
	if first := s.north.Continue(upload, 0, file[:1000]).Expect(204); first.Header.Get("Hyrax-Item") != "" || s.north.Search(s.event, "").Total != 0 {
		t.Error("a part was published")
	}
	part, err := os.Stat(s.partOf(upload))
	hubtest.Must(t, err)
	s.north.Continue(upload, 999, file[999:]).Problem(409, "offset")
	s.north.Continue(upload, 1000, file).Problem(413)

	it := s.north.Published(s.north.Continue(upload, 1000, file[1000:]).Expect(204))
	if got := s.east.Search(s.event, "").Names(); got != "¡Gol!.jpg" {
		t.Errorf("the event holds %q", got)
	}
	if got := s.east.Get(it.Content()).Expect(200); !bytes.Equal(got.Body, file) || got.Header.Get("Content-Type") != "image/jpeg" {
		t.Errorf("served as %s", got.Header.Get("Content-Type"))
	}
	stored := s.files("rack", "incoming", "uploads")
	if original, err := os.Stat(stored[0]); err != nil || len(stored) != 1 || !os.SameFile(part, original) {
		t.Errorf("the files are %q: %v", stored, err)
	}

	// A client that missed the last answer learns the same by asking.
	head := s.north.Tus("HEAD", upload, nil).Expect(200)
	if s.north.Published(head).ID != it.ID || s.north.Offset(upload) != len(file) || !strings.Contains(head.Header.Get("Upload-Metadata"), hubtest.Metadata(metadata[2:]...)) {
		t.Errorf("HEAD gave %v", head.Header)
	}
	s.north.Get(upload).Expect(405)
	again := s.north.Tus("POST", uploads+"/", file, "Upload-Length", strconv.Itoa(len(file)), "Content-Type", hubtest.Piece).Expect(201)
	if s.north.Published(again).ID != it.ID || again.Header.Get("Hyrax-Repeated") != "true" || head.Header.Get("Hyrax-Repeated") != "false" {
		t.Errorf("sent again: %v", again.Header)
	}
	s.north.Tus("DELETE", upload, nil).Expect(204)
	s.north.Get(it.Content()).Expect(200)
}

func TestTusGivesTheSameItemHoweverAFileIsCut(t *testing.T) {
	s := newScene(t, hub.Config{})
	path := mediatest.Clip{Padding: 600_000}.Write(t)
	file, want := read(t, path), s.north.Upload(s.event, "file", path).Expect(201).Item()
	rapid.Check(t, func(t *rapid.T) {
		upload := s.north.Begin(len(file)).Begun()
		at := 0
		for _, n := range rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 20), rapid.IntRange(0, 300_000)), 0, 2).Draw(t, "pieces") {
			s.north.Continue(upload, at, file[at:at+n]).Expect(204)
			at += n
		}
		if got := s.north.Continue(upload, at, file[at:]).Header.Get("Hyrax-Item"); got != want.ID {
			t.Fatalf("it became %q, so its digest differs", got)
		}
	})
}

func TestTusTellsAnyoneWhatItOffersAndWorksBehindAProxy(t *testing.T) {
	s := newScene(t, hub.Config{})
	stranger := hubtest.Client{T: t, Hub: s.north.Hub}
	h := stranger.Do("OPTIONS", uploads, nil).Expect(200).Header
	if h.Get("Tus-Version") != "1.0.0" || h.Get("Tus-Max-Size") != "68719476736" || h.Get("Tus-Extension") != "creation,creation-with-upload,termination,expiration" {
		t.Errorf("OPTIONS gave %v", h)
	}
	stranger.Begin(100).Problem(401)
	s.north.Do("POST", uploads, nil, "Upload-Length", "100").Problem(412, "Tus-Resumable")
	s.north.Tus("POST", uploads, nil).Problem(400, "Upload-Length")
	begun := s.north.Tus("POST", uploads, nil, "Upload-Length", "100", "X-Forwarded-For", "192.0.2.7", "X-Forwarded-Host", "elsewhere.example")
	if got := begun.Header.Get("Location"); got != begun.Begun() {
		t.Errorf("through a proxy, the Location is %s", got)
	}
}

func TestTusResumesAfterACutASilenceAndARestart(t *testing.T) {
	s := newScene(t, hub.Config{})
	path := mediatest.Clip{Padding: 600_000}.Write(t)
	file := read(t, path)
	cut, silent := s.north.Begin(len(file)).Begun(), s.north.Begin(len(file)).Begun()
	s.sendPart(t, cut, file, 300_000).Close()
	s.sendPart(t, silent, file, 5)
	if a, b := s.north.Offset(cut), s.north.Offset(silent); a != 300_000 || b != 5 {
		t.Fatalf("the offsets are %d and %d", a, b)
	}
	s.restart(t, func() {
		// As after a crash between the last byte and publication.
		hubtest.Must(t, os.WriteFile(s.partOf(silent), file, 0o600))
	})
	it := s.north.Published(s.north.Tus("HEAD", silent, nil))
	if resumed := s.north.Published(s.north.Continue(cut, s.north.Offset(cut), file[300_000:])); resumed.ID != it.ID {
		t.Error("the two uploads differ")
	}
	if s.north.Upload(s.event, "file", path).Expect(200).Item().ID != it.ID || !bytes.Equal(s.east.Get(it.Content()).Body, file) {
		t.Error("the file changed on the way")
	}
}

func TestAnUploadIsItsGuestsAlone(t *testing.T) {
	s := newScene(t, hub.Config{})
	file := mediatest.Photo{}.Bytes(t)
	upload := s.north.Begin(len(file)).Begun()
	conn := s.sendPart(t, upload, file, 100)
	for _, other := range []hubtest.Client{s.east, s.organiser} {
		other.Tus("HEAD", upload, nil).Expect(404)
		other.Continue(upload, 100, file[100:]).Problem(404, "no such upload")
		other.Tus("DELETE", upload, nil).Problem(404)
		other.Tus("PUT", upload+"/sensors", nil).Problem(404)
	}
	// Their asking did not cut off the piece that was under way.
	_, err := conn.Write(file[100:])
	hubtest.Must(t, err)
	if status, err := io.ReadAll(io.LimitReader(conn, 12)); string(status) != "HTTP/1.1 204" {
		t.Errorf("the piece got %q, %v", status, err)
	}

	other := s.organiser.CreateEvent(nil)
	s.north.Begin(100, "event", other.ID).Problem(404, "event")
	s.organiser.Begin(100).Problem(400, "event")
	s.organiser.Resumably(file, "event", other.ID)
}

func TestTusRefusesEarlyAndLeavesNothing(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.north.Begin(media.MaxFileSize+1).Problem(413, "64 GiB")
	s.north.Begin(0).Problem(422, "empty")
	s.north.Begin(100, "visibility", "secret").Problem(400, "visibility")
	s.north.Begin(100, "lat", "NaN", "lon", "0").Problem(400, "lat")
	s.north.Begin(100, "lat", "40").Problem(400, "lon")
	s.north.Begin(100, "start", "noon").Problem(400, "start")
	s.north.Begin(100, "caption", strings.Repeat("a", 501)).Problem(400, "caption")
	s.north.Begin(100, "notes", strings.Repeat("a", 9000)).Problem(400, "Upload-Metadata")
	s.north.Tus("POST", uploads, nil, "Upload-Length", "100", "Upload-Metadata", "visibility private").Problem(400, "base 64")
	s.north.Tus("POST", uploads, []byte("<html><script>alert(1)"), "Upload-Length", "9000", "Content-Type", hubtest.Piece).Problem(422, "unknown format")

	page := s.north.Begin(1<<20, "filename", "page.jpg").Begun()
	s.north.Continue(page, 0, []byte("<html>")).Expect(204)
	s.north.Continue(page, 6, []byte("<script>alert(1)")).Problem(422, "unknown format")
	half := s.north.Begin(5000, "filename", "half.mp4").Begun()
	s.north.Continue(half, 0, read(t, mediatest.Clip{}.Write(t))[:5000]).Problem(422, "half.mp4", "cut off")
	tiny := s.north.Begin(2).Begun()
	s.north.Continue(tiny, 0, []byte("hi")).Problem(422)
	cancelled := s.north.Begin(1 << 20).Begun()
	s.north.Continue(cancelled, 0, mediatest.Photo{}.Bytes(t)).Expect(204)
	s.north.Tus("DELETE", cancelled, nil).Expect(204)
	for _, upload := range []string{page, half, tiny, cancelled} {
		s.north.Tus("HEAD", upload, nil).Expect(404)
	}
	if left := s.files("rack", "incoming", "uploads"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestAGuestsUnfinishedUploadsGoWithThem(t *testing.T) {
	s := newScene(t, hub.Config{})
	piece := mediatest.Photo{}.Bytes(t)
	going, staying := s.north.Begin(1<<20).Begun(), s.east.Begin(1<<20).Begun()
	s.north.Continue(going, 0, piece).Expect(204)
	s.east.Continue(staying, 0, piece).Expect(204)

	tool, err := hub.OpenTool(t.Context(), s.data)
	hubtest.Must(t, err)
	defer tool.Close()
	guests, err := tool.Catalog.Guests(t.Context(), media.EventID(s.event.ID))
	hubtest.Must(t, err)
	north := guests[slices.IndexFunc(guests, func(g media.Guest) bool { return g.Name == "North stand" })]
	north.Role = media.Left
	hubtest.Must(t, tool.Catalog.Write(t.Context(), func(tx *catalog.Tx) error { return tx.SaveGuest(t.Context(), north) }))
	hubtest.Must(t, tool.CatchUp(t.Context()))
	hubtest.Eventually(t, "only the other guest's is left", func() bool { return slices.Equal(s.files("uploads"), []string{s.partOf(staying)}) })
}
