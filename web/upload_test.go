package web_test

import (
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestUploading(t *testing.T) {
	m := newMatch(t, hub.Config{})
	photo := func(name string) string { return string(mediatest.Photo{Name: name}.Bytes(t)) }
	// send uploads files, given as names and contents in turn, less the last few bytes.
	send := func(less int, files ...string) page {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		for i := 0; i < len(files); i += 2 {
			part, err := form.CreateFormFile("file", files[i])
			hubtest.Must(t, err)
			_, err = part.Write([]byte(files[i+1]))
			hubtest.Must(t, err)
		}
		hubtest.Must(t, form.Close())
		return m.guest.send(http.MethodPost, m.path+"/upload", form.FormDataContentType(), body.String()[:body.Len()-less])
	}

	send(0, "", "").shows(http.StatusBadRequest, "No file arrived")
	send(0, "notes.txt", "no picture here, only words").shows(http.StatusUnprocessableEntity, "0 of 1 file", "notes.txt")
	send(0, "empty.jpg", "", "a.jpg", photo("a"), "again.jpg", photo("a"), "b.jpg", photo("b")).
		shows(http.StatusOK, "3 of 4 files safe", "empty.jpg", "Already here").lacks("cut off")
	send(500, "c.jpg", photo("c"), "d.jpg", photo("d")).shows(http.StatusOK, "1 of 2 files", "Pick again")
	if got := m.guest.Search(m.event, "").Names(); got != "c.jpg b.jpg a.jpg" {
		t.Errorf("the event holds %s", got)
	}
}
