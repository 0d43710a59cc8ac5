package hub_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media/mediatest"
)

// zipOf posts a selection, as the page's form does.
func zipOf(c hubtest.Client, e hubtest.Event, items ...hubtest.Item) hubtest.Response {
	form := url.Values{}
	for _, it := range items {
		form.Add("item", it.ID)
	}
	return c.Do(http.MethodPost, "/events/"+e.ID+"/zip", strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// filesIn returns the files of a zip, which must be the named ones.
func filesIn(t *testing.T, r hubtest.Response, names ...string) map[string][]byte {
	t.Helper()
	hubtest.Must(t, r.Expect(http.StatusOK).Err)
	z, err := zip.NewReader(bytes.NewReader(r.Body), int64(len(r.Body)))
	hubtest.Must(t, err)
	files := map[string][]byte{}
	for _, f := range z.File {
		files[f.Name], err = fs.ReadFile(z, f.Name)
		if hubtest.Must(t, err); f.Method != zip.Store {
			t.Errorf("%s is compressed", f.Name)
		}
	}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, slices.Sorted(slices.Values(names))) {
		t.Fatalf("the zip has %q, want %q", got, names)
	}
	return files
}

func TestAZipHoldsWhatTheCallerMayHave(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	fields := maps.Clone(atVenue)
	fields["name"] = `Final: "Ñ" / 2`
	event, elsewhere := organiser.CreateEvent(fields), organiser.CreateEvent(nil)
	owner, other := organiser.Join(event, "Row F"), organiser.Join(event, "North stand")
	upload := func(c hubtest.Client, e hubtest.Event, p mediatest.Photo) hubtest.Item {
		return c.Upload(e, "file", p.Write(t)).Expect(http.StatusCreated).Item()
	}
	first, twin := upload(owner, event, mediatest.Photo{Name: "image.jpg"}), upload(other, event, mediatest.Photo{Name: "IMAGE.jpg"})
	hidden, private := upload(owner, event, mediatest.Photo{Name: "home.jpeg", Place: home}), upload(owner, event, mediatest.Photo{Name: "private.jpg"})
	owner.Send(http.MethodPatch, private.Path(), hubtest.Fields{"visibility": "private"}).Expect(http.StatusOK)
	stray := upload(organiser, elsewhere, mediatest.Photo{Name: "stray.jpg"})
	selection := []hubtest.Item{first, twin, first, hidden, private, stray, {ID: "none"}}

	answer := zipOf(other, event, selection...)
	files := filesIn(t, answer, "image.jpg", "IMAGE (2).jpg", "home.jpg")
	if !bytes.Equal(files["image.jpg"], mediatest.Photo{Name: "image.jpg"}.Bytes(t)) || factsOf(t, files["home.jpg"]).Place != nil {
		t.Error("the zip has the wrong bytes")
	}
	if _, params, _ := mime.ParseMediaType(answer.Header.Get("Content-Disposition")); params["filename"] != "Final_ _Ñ_ _ 2.zip" {
		t.Errorf("the zip is named %q", params)
	}
	filesIn(t, zipOf(organiser, event, selection...), "image.jpg", "IMAGE (2).jpg", "home.jpg")
	if own := filesIn(t, zipOf(owner, event, hidden, private), "home.jpeg", "private.jpg"); factsOf(t, own["home.jpeg"]).Place == nil {
		t.Error("the owner did not get the original")
	}
	filesIn(t, other.Send(http.MethodPost, "/api/v1/events/"+event.ID+"/zip", hubtest.Fields{"items": []string{twin.ID}}), "IMAGE.jpg")

	zipOf(other, event, private).Expect(http.StatusNotFound)
	zipOf(other, elsewhere, stray).Expect(http.StatusNotFound)
	zipOf(other, event).Expect(http.StatusBadRequest)
	zipOf(other, event, slices.Repeat([]hubtest.Item{first}, library.MaxZipItems+1)...).Expect(http.StatusBadRequest)
}

func TestAZipHasBothHalvesAndListsWhatIsAway(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	here, away := hubtest.NewPhone(t).Connect(event), hubtest.NewPhone(t).Connect(event)
	still, motion := unread(t, mediatest.Photo{Name: "live.jpg"}.Write(t)), unread(t, mediatest.Clip{Name: "live.mov"}.Write(t))
	still.LiveID, motion.LiveID = "one", "one"
	here.Publish(motion)
	here.Publish(still)
	away.Publish(unread(t, mediatest.Clip{Name: "goal.mp4"}.Write(t)))
	live, goal := organiser.Find(event, "live.jpg"), organiser.Find(event, "goal.mp4")
	away.HangUp()
	organiser.Await(goal, "away", func(it hubtest.Item) bool { return !it.Available })

	files := filesIn(t, zipOf(organiser, event, goal, live), "live.jpg", "live.mov", "Not in this zip.txt")
	want, err := os.ReadFile(motion.Path)
	hubtest.Must(t, err)
	if list := string(files["Not in this zip.txt"]); !strings.HasPrefix(list, "goal.mp4, by Row F: the phone") || !bytes.Equal(files["live.mov"], want) {
		t.Errorf("the list is %q", list)
	}
	away.Connect(event)
	organiser.Await(goal, "fetched on its phone's return", hubtest.Item.OnServer)
}

func TestAZipThatFailsMidwayDoesNotLookWhole(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	file := unread(t, mediatest.Clip{Padding: 4 << 20}.Write(t))
	damaged, err := os.OpenFile(file.Path, os.O_WRONLY, 0)
	hubtest.Must(t, err)
	defer damaged.Close()
	hubtest.NewPhone(t).Connect(event).Publish(file)
	it := organiser.Find(event, file.Name)
	organiser.Get(it.Content(), "Range", "bytes=0-99999").Expect(http.StatusPartialContent)
	// The phone's file now ends early, so reading it fails well after its start.
	hubtest.Must(t, damaged.Truncate(3<<20))

	answer := zipOf(organiser, event, it).Expect(http.StatusOK)
	if _, err := zip.NewReader(bytes.NewReader(answer.Body), int64(len(answer.Body))); err == nil || !errors.Is(answer.Err, io.ErrUnexpectedEOF) {
		t.Errorf("%d bytes came with %v, and open with %v", len(answer.Body), answer.Err, err)
	}
}

func TestNothingUploadedIsServedOrSavedAsAPage(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	path := filepath.Join(t.TempDir(), `"; é<b>.html`)
	hubtest.Must(t, os.WriteFile(path, append(mediatest.Photo{}.Bytes(t), "<script>alert(1)</script>"...), 0o600))
	it := organiser.Upload(event, "file", path).Expect(http.StatusCreated).Item()
	renditionOf(organiser, it, "")
	for path, name := range map[string]string{it.Content(): `"; é<b>.html.jpg`, it.Path() + "/rendition": `"; é<b>.jpg`} {
		h := organiser.Get(path, "Accept", "text/html").Expect(http.StatusOK).Header
		if _, params, _ := mime.ParseMediaType(h.Get("Content-Disposition")); params["filename"] != name || h.Get("Content-Type") != "image/jpeg" ||
			h.Get("X-Content-Type-Options") != "nosniff" || !strings.HasPrefix(h.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s came with %v", path, h)
		}
	}
	filesIn(t, zipOf(organiser, event, it), "_; é_b_.html.jpg")
}
