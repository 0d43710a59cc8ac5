package e2e_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestAPhonesClipIsFoundByAStillFromItsMiddle(t *testing.T) {
	m := newMatch(t)
	views := t.TempDir()
	view := func(n uint64) []byte { return mediatest.JPEG(t, mediatest.Scene(n, 320, 180), 80, nil) }
	for n := range uint64(3) {
		hubtest.Must(t, os.WriteFile(filepath.Join(views, fmt.Sprint(n, ".jpg")), view(n), 0o600))
	}
	// The second is too large for more than its key frames to be decoded.
	for name, size := range map[string]string{"small.mp4": "320x180", "large.mp4": "1600x900"} {
		m.phone.Shoot(mediatest.FFmpeg(t, name, "-framerate", "1/2", "-i", filepath.Join(views, "%d.jpg"), "-vf", "fps=2", "-s", size,
			"-pix_fmt", "yuv420p", "-preset", "ultrafast", "-g", "2", "-metadata", "creation_time="+m.now.UTC().Format(time.RFC3339)))
	}
	m.phone.Join(m.event)

	matches := func(example []byte) string {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		part, _ := form.CreateFormFile("file", "still.jpg")
		_, _ = part.Write(example)
		hubtest.Must(t, form.Close())
		var found struct{ Items []struct{ Match string } }
		m.guest.Do(http.MethodPost, "/api/v1/events/"+m.event.ID+"/similar", &body, "Content-Type", form.FormDataContentType()).Expect(http.StatusOK).Decode(&found)
		return fmt.Sprint(found.Items)
	}
	first := m.guest.Find(m.event, "small.mp4")
	hubtest.Eventually(t, "both have looks", func() bool {
		return bytes.Contains(m.guest.Get(first.Path()+"/similar").Body, []byte("large.mp4"))
	})
	for n, want := range []string{"[{close} {close}]", "[{close} {close}]", "[{close} {close}]", "[{weak} {weak}]"} {
		if got := matches(view(uint64(n))); got != want {
			t.Errorf("view %d finds %s, want %s", n, got, want)
		}
	}
	if m.guest.Get(first.Path()).Item().OnServer() {
		t.Error("the hub fetched a clip to look at it")
	}
}
