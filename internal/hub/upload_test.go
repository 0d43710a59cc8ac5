package hub_test

import (
	"bytes"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestAnUploadIsSearchableAtOnceAndErasedOnDeletion(t *testing.T) {
	s := newScene(t, hub.Config{})
	photo := mediatest.Photo{Name: "turned.jpg", Start: kickOff, Width: 96, Height: 64, Orientation: 6}
	it := s.upload(t, photo)
	if got := s.east.Search(s.event, ""); got.Total != 1 || !it.Start.Equal(kickOff) || it.Guest != "North stand" || it.Racks() != "/server-rack" {
		t.Fatalf("uploaded %+v, found %+v", it, got)
	}
	preview, err := jpeg.DecodeConfig(bytes.NewReader(s.east.Get(it.Thumbnail()).Expect(200).Body))
	if err != nil || preview.Width >= preview.Height {
		t.Errorf("the preview is %+v, %v", preview, err)
	}
	s.north.Do("DELETE", it.Path(), nil).Expect(204)
	if got := s.north.Search(s.event, ""); got.Total != 0 {
		t.Errorf("after deletion: %+v", got)
	}
	s.awaitNoFiles(t)
	if again := s.upload(t, photo); again.ID == it.ID {
		t.Error("the deleted item's links work again")
	}
}

func TestAFileIsOneItemForEachGuest(t *testing.T) {
	s := newScene(t, hub.Config{})
	file := mediatest.Photo{}.Write(t)
	answers := make([]hubtest.Response, 8)
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() { answers[i] = s.north.Upload(s.event, "file", file) })
	}
	senders.Wait()
	created := 0
	for _, a := range answers {
		if a.Status == 201 {
			created++
		} else if a.Expect(200).Item().ID != answers[0].Item().ID {
			t.Errorf("another item: %s", a.Body)
		}
	}
	theirs := s.east.Upload(s.event, "file", file).Expect(201).Item()
	if stored := s.files("rack", "incoming"); created != 1 || len(stored) != 2 {
		t.Fatalf("%d were created, and the files are %q", created, stored)
	}
	s.north.Do("DELETE", answers[0].Item().Path(), nil).Expect(204)
	hubtest.Eventually(t, "one copy is erased", func() bool { return len(s.files("rack")) == 1 })
	s.east.Get(theirs.Content()).Expect(200)
}

func TestABadUploadNamesTheFileAndTheCauseAndLeavesNothing(t *testing.T) {
	s := newScene(t, hub.Config{})
	clip := mediatest.Clip{}.Write(t)
	s.north.Upload(s.event, "file", write(t, "nothing.mp4", nil)).Problem(422, "nothing.mp4", "empty")
	s.north.Upload(s.event, "file", write(t, "half.mp4", read(t, clip)[:5000])).Problem(422, "half.mp4", "cut off")
	s.north.Upload(s.event, "file", write(t, "page.jpg", []byte("<html><script>"))).Problem(422, "page.jpg", "unknown format")
	s.north.Upload(s.event, "file", clip, "sensors", write(t, "log.csv", []byte("a shopping list"))).Problem(422, "log.csv", "not a sensor log")
	s.north.Upload(s.event, "file", clip, "file", clip).Problem(400, "one file")
	s.north.Upload(s.event, "sensors", mediatest.Log(t, kickOff, 1)).Problem(400, "no file")
	s.north.Upload(s.event, "file", clip, "visibility", clip).Problem(400, "visibility")
	cut := "--b\r\nContent-Disposition: form-data; name=file; filename=cut.mp4\r\n\r\n" + string(read(t, clip))
	s.north.Do("POST", s.event.Items(), strings.NewReader(cut), "Content-Type", "multipart/form-data; boundary=b").Problem(400, "cut.mp4", "cut off")
	if left := s.files("rack", "incoming"); len(left) > 0 || s.north.Search(s.event, "").Total > 0 {
		t.Errorf("something was kept: %q", left)
	}
}

func TestALogRatesItsClipOverExactlyItsTime(t *testing.T) {
	s := newScene(t, hub.Config{})
	clip := mediatest.Clip{Start: kickOff, Seconds: 4}.Write(t)
	elsewhen := mediatest.Log(t, kickOff.Add(time.Hour), 1, 1, 1, 1)
	it := s.north.Await(s.north.Upload(s.event, "file", clip, "sensors", elsewhen).Expect(201).Item(), "rated", hubtest.Item.Rated)
	if it.QualitySource != "picture" {
		t.Fatalf("with a log of another time, the source is %q", it.QualitySource)
	}

	log := mediatest.Log(t, kickOff.Add(-2*time.Second), 20, 20, 0, 0, 1, 1, 20, 20)
	s.north.Upload(s.event, "file", clip, "sensors", log).Expect(200)
	it = s.north.Await(it, "rated again", func(it hubtest.Item) bool { return it.QualitySource == "accelerometer" })
	if want := 100 / (1 + math.Sqrt(0.5)); math.Abs(*it.Quality-want) > 2 {
		t.Errorf("quality %.1f, want %.1f", *it.Quality, want)
	}
	if len(it.Curve) != 4 || *it.Curve[0] < 90 || *it.Curve[3] < 45 || *it.Curve[3] > 55 {
		t.Errorf("the curve is %s", s.north.Get(it.Path()).Body)
	}
}

func TestABlankSensorsFieldIsNoLog(t *testing.T) {
	s := newScene(t, hub.Config{})
	body := "--b\r\nContent-Disposition: form-data; name=sensors; filename=\"\"\r\n\r\n\r\n" +
		"--b\r\nContent-Disposition: form-data; name=file; filename=a.jpg\r\n\r\n" + string(mediatest.Photo{}.Bytes(t)) + "\r\n--b--\r\n"
	s.north.Do("POST", s.event.Items(), strings.NewReader(body), "Content-Type", "multipart/form-data; boundary=b").Expect(201)
}

func TestSoundIsNotRated(t *testing.T) {
	s := newScene(t, hub.Config{})
	memo := mediatest.FFmpeg(t, "memo.m4a", "-f", "lavfi", "-i", "sine", "-t", "2")
	it := s.north.Upload(s.event, "file", memo, "sensors", mediatest.Log(t, time.Time{}, 0, 0)).Expect(201).Item()
	s.north.Await(s.upload(t, mediatest.Photo{}), "rated", hubtest.Item.Rated) // so a run has seen the memo
	if it = s.north.Get(it.Path()).Item(); it.Kind != "audio" || it.Rated() || it.TimeSource != "upload" {
		t.Errorf("the memo is %+v", it)
	}
}

func TestAStartClearsUploadsThatACrashInterrupted(t *testing.T) {
	s := newScene(t, hub.Config{})
	kept := s.upload(t, mediatest.Photo{})
	s.restart(t, func() {
		const unrecorded = "aaaaaaaaaaaaaaaa"
		for _, path := range []string{
			"incoming/12345",
			"incoming/" + s.event.ID + "." + kept.ID + ".photo.jpg",
			"incoming/" + s.event.ID + "." + unrecorded + ".photo.jpg",
			"rack/event=" + s.event.ID + "/photos/aa/" + unrecorded + ".jpg",
		} {
			path = filepath.Join(s.data, path)
			hubtest.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			hubtest.Must(t, os.WriteFile(path, []byte("x"), 0o600))
		}
	})
	if left := s.files("rack", "incoming"); len(left) != 1 || !strings.Contains(left[0], kept.ID) {
		t.Errorf("the files are %q", left)
	}
}
