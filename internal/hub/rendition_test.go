package hub_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/probe"
)

// renditionOf asks until the rendition is no longer being made.
func renditionOf(c hubtest.Client, it hubtest.Item, query string) (r hubtest.Response) {
	c.T.Helper()
	hubtest.Eventually(c.T, "the rendition is made", func() bool {
		r = c.Get(it.Path() + "/rendition" + query)
		return r.Status != http.StatusServiceUnavailable || !bytes.Contains(r.Body, []byte(`"progress"`))
	})
	return r
}

func factsOf(t *testing.T, data []byte) media.Facts {
	t.Helper()
	facts, err := probe.Read(bytes.NewReader(data), "", time.UTC)
	hubtest.Must(t, err)
	return facts
}

// shelved counts what a data directory holds of renditions, finished or not.
func shelved(data string) int {
	finished, _ := fs.Glob(os.DirFS(data), "renditions/*.*")
	unfinished, _ := fs.Glob(os.DirFS(data), "renditions/work/*")
	return len(finished) + len(unfinished)
}

// heldBack returns a phone's file whose reads wait for release. Its preview and
// rating come with it, so that only the test has it read.
func heldBack(t *testing.T, path string) (f *hubtest.File, release func()) {
	f, released := unread(t, path), make(chan struct{})
	f.BeforeRead = func() {
		select {
		case <-released:
		case <-t.Context().Done():
		}
	}
	return f, sync.OnceFunc(func() { close(released) })
}

func unread(t *testing.T, path string) *hubtest.File {
	f := hubtest.ReadFile(t, path)
	f.Map = func() ([]byte, error) { return hubtest.Measured(t, 0.1), nil }
	return f
}

func TestARenditionPlaysEverywhereAndOutlivesARestart(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	organiser, stop := hubtest.Start(t, hub.Config{Data: data})
	event := organiser.CreateEvent(nil)
	guest := organiser.Join(event, "Row F")
	clip := mediatest.FFmpeg(t, "goal.webm", "-f", "lavfi", "-i", "testsrc2=size=960x540:rate=5", "-t", "1", "-c:v", "libvpx", "-deadline", "realtime")
	uploaded := guest.Upload(event, "file", clip).Expect(http.StatusCreated)
	if !bytes.Contains(uploaded.Body, []byte(`"rendition":true`)) {
		t.Errorf("a WebM is said to play everywhere: %s", uploaded.Body)
	}
	it := uploaded.Item()

	full := renditionOf(guest, it, "?download").Expect(http.StatusOK)
	if f, h := factsOf(t, full.Body), full.Header; f.Codec != "h264" || f.Width != 960 || h.Get("Content-Type") != "video/mp4" ||
		h.Get("Content-Disposition") != "attachment; filename=goal.mp4" || h.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("%+v with %v", f, h)
	}
	if low := renditionOf(guest, it, "?size=low").Expect(http.StatusOK); factsOf(t, low.Body).Height != 480 || low.Header.Get("Etag") == full.Header.Get("Etag") {
		t.Errorf("the low rendition is %+v", factsOf(t, low.Body))
	}
	guest.Get(it.Path()+"/rendition?size=huge").Problem(http.StatusBadRequest, "size")
	organiser.Join(organiser.CreateEvent(nil), "North stand").Get(it.Path() + "/rendition").Problem(http.StatusNotFound)

	stop()
	organiser, stop = hubtest.Start(t, hub.Config{Data: data})
	part := organiser.Get(it.Path()+"/rendition", "Range", "bytes=0-1", "If-Range", full.Header.Get("Etag")).Expect(http.StatusPartialContent)
	if !bytes.Equal(part.Body, full.Body[:2]) {
		t.Errorf("the range is %q", part.Body)
	}

	stop()
	tool, err := hub.OpenTool(t.Context(), data)
	hubtest.Must(t, err)
	_, err = tool.Catalog.Update(t.Context(), media.ItemID(it.ID), func(it *media.Item) error { it.Delete(); return nil })
	hubtest.Must(t, errors.Join(err, tool.Close()))
	if shelved(data) != 2 {
		t.Fatalf("%d renditions are kept", shelved(data))
	}
	hubtest.Start(t, hub.Config{Data: data})
	hubtest.Eventually(t, "what went while the hub was down is erased", func() bool { return shelved(data) == 0 })
}

func TestViewersOfARenditionShareOneCrossing(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	organiser, _ := hubtest.Start(t, hub.Config{Data: data})
	event := organiser.CreateEvent(nil)
	air, phone := hubtest.NewAir(t, event), hubtest.NewPhone(t)
	file, release := heldBack(t, mediatest.Clip{Padding: 4 << 20}.Write(t))
	phone.Connect(air.Event).Publish(file)
	it := organiser.Find(event, file.Name)

	waiting := organiser.Get(it.Path() + "/rendition")
	if waiting.Problem(http.StatusServiceUnavailable, `"progress":0`); waiting.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	var viewers sync.WaitGroup
	etags := make([]string, 6)
	for i := range etags {
		viewer := organiser.Join(event, fmt.Sprint("guest-", i))
		viewers.Go(func() { etags[i] = renditionOf(viewer, it, "").Header.Get("Etag") })
	}
	release()
	viewers.Wait()
	if etags[0] == "" || strings.Count(strings.Join(etags, ""), etags[0]) != len(etags) {
		t.Errorf("the viewers got %q", etags)
	}
	organiser.Await(it, "on the server rack", hubtest.Item.OnServer)
	renditionOf(organiser, it, "?size=low").Expect(http.StatusOK)
	if crossed := air.Up.Load(); crossed > file.Size*11/10 {
		t.Errorf("%d bytes crossed the air for %d", crossed, file.Size)
	}

	organiser.Do(http.MethodDelete, it.Path(), nil).Expect(http.StatusNoContent)
	hubtest.Eventually(t, "the renditions are erased", func() bool { return shelved(data) == 0 })
}

func TestAnItemThatGoesMidJobLeavesNothing(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	organiser, _ := hubtest.Start(t, hub.Config{Data: data})
	event := organiser.CreateEvent(nil)
	// Each of its few frames is held for minutes, which takes as long to write.
	clip := mediatest.FFmpeg(t, "slides.webm", "-f", "lavfi", "-i", "testsrc2=size=1280x720:rate=1/600", "-t", "7200", "-c:v", "libvpx", "-deadline", "realtime")
	it := organiser.Upload(event, "file", clip).Expect(http.StatusCreated).Item()
	answered := make(chan hubtest.Response)
	go func() { answered <- renditionOf(organiser, it, "") }()
	hubtest.Eventually(t, "ffmpeg is writing", func() bool {
		begun, _ := filepath.Glob(filepath.Join(data, "renditions/work/*/*.mp4"))
		return len(begun) > 0
	})
	photo := organiser.Upload(event, "file", mediatest.Photo{}.Write(t)).Expect(http.StatusCreated).Item()
	renditionOf(organiser, photo, "").Expect(http.StatusOK) // which does not wait behind it

	organiser.Do(http.MethodDelete, it.Path(), nil).Expect(http.StatusNoContent)
	(<-answered).Problem(http.StatusNotFound)
	hubtest.Eventually(t, "only the photo's is left", func() bool { return shelved(data) == 1 })
}

func TestARenditionWaitsForAPhoneThatIsAway(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	phone := hubtest.NewPhone(t).Connect(event)
	phone.Publish(unread(t, mediatest.Clip{}.Write(t)))
	it := organiser.Find(event, "clip.mp4")
	phone.HangUp()
	organiser.Await(it, "away", func(it hubtest.Item) bool { return !it.Available })
	renditionOf(organiser, it, "").Problem(http.StatusServiceUnavailable, "away")

	phone.Connect(event)
	organiser.Await(it, "fetched", hubtest.Item.OnServer)
	hubtest.Eventually(t, "it is made", func() bool { return renditionOf(organiser, it, "").Status == http.StatusOK })
}

func TestAFileThatDoesNotDecodeIsRefused(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	path := mediatest.FFmpeg(t, "noise.mp4", "-f", "lavfi", "-i", "testsrc2=size=64x64", "-t", "1", "-c:v", "mpeg4")
	data, err := os.ReadFile(path)
	hubtest.Must(t, err)
	for i := bytes.Index(data, []byte("mdat")) + 4; i < bytes.LastIndex(data, []byte("moov"))-4; i++ {
		data[i] = 0x55
	}
	hubtest.Must(t, os.WriteFile(path, data, 0o600))
	it := organiser.Upload(event, "file", path).Expect(http.StatusCreated).Item()
	renditionOf(organiser, it, "").Problem(http.StatusUnprocessableEntity, "cannot decode")
	organiser.Get(it.Content()).Expect(http.StatusOK)
}

func TestWithoutFFmpegOnlyPhotosGetRenditions(t *testing.T) {
	clip := mediatest.Clip{}.Write(t)
	t.Setenv("PATH", t.TempDir())
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	renditionOf(organiser, organiser.Upload(event, "file", clip).Item(), "").Problem(http.StatusNotImplemented, "ffmpeg")
	renditionOf(organiser, organiser.Upload(event, "file", mediatest.Photo{}.Write(t)).Item(), "").Expect(http.StatusOK)
}

// home is far from the venue of an event that atVenue makes.
var home = &media.Point{Lat: 41.38089, Lon: 2.12282}

var atVenue = hubtest.Fields{"venue": hubtest.Fields{"lat": 40.45306, "lon": -3.68835, "radius": 300}}

func TestOthersGetOnlyTheRenditionOfAnItemWithAHiddenPlace(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{VenueNets: hubtest.Loopback})
	event := organiser.CreateEvent(atVenue)
	owner, other := organiser.Join(event, "Row F"), organiser.Join(event, "North stand")
	for path, served := range map[string]string{
		mediatest.Clip{Name: "home.MOV", Place: home}.Write(t):   "video/mp4 inline; filename=home.mp4",
		mediatest.Photo{Name: "home.jpeg", Place: home}.Write(t): "image/jpeg inline; filename=home.jpg",
	} {
		it := owner.Upload(event, "file", path).Expect(http.StatusCreated).Item()
		original := owner.Get(it.Content()).Expect(http.StatusOK)
		if factsOf(t, original.Body).Place == nil {
			t.Error("the owner did not get the original")
		}
		for _, c := range []hubtest.Client{other, organiser} {
			if shown := c.Get(it.Path()); !bytes.Contains(shown.Body, []byte(`"rendition":true`)) || shown.Item().Lat != nil {
				t.Errorf("the item is %s", shown.Body)
			}
			rendition := renditionOf(c, it, "").Expect(http.StatusOK)
			got := c.Get(it.Content(), "Range", "bytes=100-", "If-Range", original.Header.Get("Etag")).Expect(http.StatusOK)
			head := c.Do(http.MethodHead, it.Content(), nil).Expect(http.StatusOK).Header
			if factsOf(t, got.Body).Place != nil || !bytes.Equal(got.Body, rendition.Body) || head.Get("Etag") != rendition.Header.Get("Etag") ||
				head.Get("Content-Length") != fmt.Sprint(len(got.Body)) || head.Get("Content-Type")+" "+head.Get("Content-Disposition") != served {
				t.Errorf("%s came as %+v with %v", it.Name, factsOf(t, got.Body), head)
			}
		}
	}
}

func TestAnExcerptReadsOnlyItsOwnRanges(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	h, err := hub.Start(t.Context(), hub.Config{Data: data, Listen: "127.0.0.1:0", AdminToken: hubtest.AdminToken})
	hubtest.Must(t, err)
	t.Cleanup(func() { _ = h.Close() })
	organiser := hubtest.Client{T: t, Hub: h.URL(), Token: hubtest.AdminToken}
	event := organiser.CreateEvent(nil)
	air := hubtest.NewAir(t, event)
	file := unread(t, mediatest.FFmpeg(t, "long.mp4", "-f", "lavfi", "-i", "color=gray:160x90:r=15,noise=alls=100:allf=t", "-f", "lavfi", "-i", "sine",
		"-t", "120", "-c:v", "libx264", "-preset", "ultrafast", "-qp", "20", "-g", "15", "-aac_coder", "fast"))
	hubtest.NewPhone(t).Connect(air.Event).Publish(file)
	shown := organiser.Find(event, file.Name)

	tool, err := hub.OpenTool(t.Context(), data)
	hubtest.Must(t, err)
	it, err := tool.Catalog.Item(t.Context(), media.ItemID(shown.ID))
	hubtest.Must(t, errors.Join(err, tool.Close()))
	excerpt, err := h.Studio().Excerpt(t.Context(), access.Key{}, it, 70*time.Second, 74*time.Second)
	hubtest.Must(t, err)
	defer excerpt.Close()
	made, err := os.ReadFile(excerpt.Name())
	hubtest.Must(t, err)
	t.Logf("%d of %d bytes crossed the air", air.Up.Load(), file.Size)
	if f := factsOf(t, made); f.Duration.Round(100*time.Millisecond) != 4*time.Second || air.Up.Load() > file.Size/6 {
		t.Errorf("the excerpt is %+v", f)
	}
	if organiser.Get(shown.Path()).Item().Replication != 1 {
		t.Error("an excerpt made its item wanted")
	}
	organiser.Do(http.MethodDelete, shown.Path(), nil).Expect(http.StatusNoContent)
	hubtest.Eventually(t, "the excerpt is erased", func() bool { return shelved(data) == 0 })
}
