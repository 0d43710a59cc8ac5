package hub_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

// viewOf returns a scene from a camera that has panned so many pixels.
func viewOf(scene uint64, pan int) image.Image {
	return mediatest.Scene(scene, 480, 240).SubImage(image.Rect(pan, 0, pan+320, 240))
}

// snap writes a photo of a view, shot some seconds into the event.
func snap(t *testing.T, name string, view image.Image, second int) string {
	tags := mediatest.Photo{Name: name, Start: time.Date(2026, 6, 1, 20, 0, second, 0, time.UTC)}.EXIF()
	path := filepath.Join(t.TempDir(), name)
	hubtest.Must(t, os.WriteFile(path, mediatest.JPEG(t, view, 80, tags), 0o600))
	return path
}

// likeness is an answer of either search for similar items.
type likeness struct {
	By, Note string
	Items    []struct{ Name, Match string }
}

func likenessOf(r hubtest.Response) (l likeness) {
	r.Expect(http.StatusOK).Decode(&l)
	return l
}

func (l likeness) String() string { return fmt.Sprint(l.Items) }

func awaitLike(c hubtest.Client, path, want string) {
	c.T.Helper()
	hubtest.Eventually(c.T, "the matches are "+want, func() bool { return likenessOf(c.Get(path)).String() == want })
}

func byExample(c hubtest.Client, e hubtest.Event, query, name string, file []byte) hubtest.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name)
	_, _ = part.Write(file)
	hubtest.Must(c.T, form.Close())
	return c.Do(http.MethodPost, "/api/v1/events/"+e.ID+"/similar?"+query, &body, "Content-Type", form.FormDataContentType())
}

func TestSimilarPictures(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	organiser, stop := hubtest.Start(t, hub.Config{Data: data})
	event := organiser.CreateEvent(nil)
	ana, ben := organiser.Join(event, "Ana"), organiser.Join(event, "Ben")
	goal := ana.Upload(event, "file", snap(t, "goal.jpg", viewOf(1, 0), 0)).Expect(201).Item()
	again := ben.Upload(event, "file", snap(t, "again.jpg", viewOf(1, 10), 0)).Expect(201).Item()
	// This one's look is all that the hub ever gets of it.
	f := hubtest.ReadFile(t, snap(t, "crowd.jpg", viewOf(2, 0), 0))
	f.Summaries = map[string][]byte{jobs.Look: look.OfPicture(viewOf(2, 0)).Bytes()}
	unmeasured, phone := hubtest.ReadFile(t, snap(t, "unmeasured.jpg", viewOf(3, 0), 0)), hubtest.NewPhone(t)
	phone.Publish(f)
	phone.Publish(unmeasured)
	phone.Connect(event)
	awaitLike(ana, goal.Path()+"/similar", "[{again.jpg close} {crowd.jpg weak}]")
	if got := likenessOf(ana.Get(ana.Find(event, "unmeasured.jpg").Path() + "/similar")); len(got.Items) > 0 || !strings.Contains(got.Note, "not been measured") {
		t.Errorf("like an item without a look: %v, %q", got, got.Note)
	}

	example := mediatest.JPEG(t, viewOf(1, 10), 30, nil)
	expect := func(c hubtest.Client, want string) {
		t.Helper()
		if got := likenessOf(byExample(c, event, "limit=1", "example.jpg", example)).String(); got != want {
			t.Errorf("by example: %s, want %s", got, want)
		}
	}
	expect(ana, "[{again.jpg close}]")
	ben.Send(http.MethodPatch, again.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	expect(ana, "[{goal.jpg close}]")
	expect(ben, "[{again.jpg close}]")

	stop()
	organiser, _ = hubtest.Start(t, hub.Config{Data: data})
	ana.Hub = organiser.Hub
	expect(ana, "[{goal.jpg close}]")
	ana.Do(http.MethodDelete, goal.Path(), nil).Expect(204)
	expect(ana, "[{crowd.jpg weak}]")

	byExample(ana, event, "", "notes.txt", []byte("not a picture at all")).Problem(422, "notes.txt")
	byExample(ana, event, "", "empty.jpg", nil).Problem(422, "empty.jpg")
	byExample(ana, event, "by=sound", "example.jpg", example).Problem(400, "a photo has no sound")
	byExample(ana, event, "by=smell", "example.jpg", example).Problem(400, "by:")
	ana.Send(http.MethodPost, "/api/v1/events/"+event.ID+"/similar", nil).Problem(400, "multipart")
	if left, err := os.ReadDir(filepath.Join(data, "incoming")); err != nil || len(left) > 0 || ana.Search(event, "").Total != 2 {
		t.Errorf("examples left %v behind, %v", left, err)
	}
}

func TestExamplesAreBounded(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	ana, example := organiser.Join(event, "Ana"), mediatest.Photo{}.Bytes(t)
	send := func(length int64) (*io.PipeWriter, chan int) {
		body, sender := io.Pipe()
		t.Cleanup(func() { _ = sender.Close() })
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, ana.Hub+"/api/v1/events/"+event.ID+"/similar", body)
		hubtest.Must(t, err)
		req.ContentLength, req.Header = length, http.Header{"Authorization": {"Bearer " + ana.Token}, "Content-Type": {"multipart/form-data; boundary=cut"}}
		status := make(chan int, 1)
		go func() {
			defer close(status)
			if resp, err := http.DefaultClient.Do(req); err == nil {
				status <- resp.StatusCode
				_ = resp.Body.Close()
			}
		}()
		return sender, status
	}
	if _, status := send(2 * library.MaxExampleSize); <-status != http.StatusRequestEntityTooLarge {
		t.Error("a large example was not refused before it was sent")
	}

	// Of two that are slow to arrive, one is refused.
	first, firstStatus := send(1 << 20)
	second, secondStatus := send(1 << 20)
	var status int
	select {
	case status = <-firstStatus:
	case status = <-secondStatus:
	}
	if status != http.StatusTooManyRequests {
		t.Errorf("a second example at once got %d", status)
	}
	byExample(organiser.Join(event, "Ben"), event, "", "example.jpg", example).Expect(200)
	_, _ = first.Close(), second.Close()
	hubtest.Eventually(t, "one that was cut off makes way", func() bool { return byExample(ana, event, "", "example.jpg", example).Status == 200 })
}

func TestSimilarSounds(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	ana, ben := organiser.Join(event, "Ana"), organiser.Join(event, "Ben")
	record := func(name string, scene uint64, start float64) string {
		take := soundtest.Record(soundtest.Tuning[1].Play(scene, 16), scene+uint64(start), start, 10)
		raw, err := binary.Append(nil, binary.LittleEndian, take.Samples)
		hubtest.Must(t, err)
		path := filepath.Join(t.TempDir(), "samples")
		hubtest.Must(t, os.WriteFile(path, raw, 0o600))
		return mediatest.FFmpeg(t, name, "-f", "f32le", "-ar", fmt.Sprint(sound.Rate), "-i", path)
	}
	speech := ana.Upload(event, "file", record("speech.m4a", 1, 0)).Expect(201).Item()
	ben.Upload(event, "file", record("toast.m4a", 2, 0)).Expect(201)
	same := ben.Upload(event, "file", record("same.m4a", 1, 2)).Expect(201).Item()
	awaitLike(ana, speech.Path()+"/similar", "[{same.m4a close}]")
	ana.Get(speech.Path()+"/similar?by=picture").Problem(400, "a sound has no picture")

	ben.Send(http.MethodPatch, same.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	example, err := os.ReadFile(record("example.m4a", 1, 3))
	hubtest.Must(t, err)
	if got := likenessOf(byExample(ana, event, "", "example.m4a", example)); got.By != "sound" || got.String() != "[{speech.m4a close}]" {
		t.Errorf("by %s: %v", got.By, got)
	}
}
