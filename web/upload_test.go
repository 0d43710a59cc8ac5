package web_test

import (
	"errors"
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

func TestThePlainFormsChoicesApplyBeforeAnythingIsPublished(t *testing.T) {
	m := newMatch(t, hub.Config{})
	send := func(fields ...string) page {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		for i := 0; i < len(fields); i += 2 {
			hubtest.Must(t, form.WriteField(fields[i], fields[i+1]))
		}
		part, err := form.CreateFormFile("file", "<i>crowd.jpg")
		hubtest.Must(t, err)
		_, err = part.Write(mediatest.Photo{}.Bytes(t))
		hubtest.Must(t, errors.Join(err, form.Close()))
		return m.guest.send(http.MethodPost, m.path+"/upload", form.FormDataContentType(), body.String())
	}
	send("visibility", "friends").shows(http.StatusBadRequest, "visibility")
	if got := m.guest.Search(m.event, "").Total; got != 0 {
		t.Fatal("it was published despite the bad choice")
	}
	send("visibility", "private", "place_hidden", "true", "section", "true").
		shows(http.StatusOK, "&lt;i&gt;crowd.jpg", `value="private" checked`, `value="true" checked`).lacks("<i>")
	if mine, theirs := m.guest.Search(m.event, "").Total, m.organiser.Search(m.event, "").Total; mine != 1 || theirs != 0 {
		t.Errorf("its owner finds %d, and the organiser %d", mine, theirs)
	}
}

func TestOnlyThoseOfAnEventGetItsUploadAndRecordPages(t *testing.T) {
	m := newMatch(t, hub.Config{SecureURL: "https://127.0.0.1:8443"})
	outsider := browser{m.organiser.Join(m.organiser.CreateEvent(nil), "guest-1")}
	for path, text := range map[string]string{"/upload": `type="file"`, "/record": `href="https://127.0.0.1:8443` + m.path + `/record"`} {
		m.guest.get(m.path+path).shows(http.StatusOK, text)
		m.organiser.get(m.path+path).shows(http.StatusOK, text)
		outsider.get(m.path + path).shows(http.StatusNotFound)
		m.stranger.get(m.path + path).shows(http.StatusUnauthorized)
	}
}

func TestAFormOfEndlessFilesIsCutOff(t *testing.T) {
	m := newMatch(t, hub.Config{})
	const empty = "--cut\r\nContent-Disposition: form-data; name=file; filename=empty.jpg\r\n\r\n\r\n"
	m.guest.send(http.MethodPost, m.path+"/upload", "multipart/form-data; boundary=cut", strings.Repeat(empty, 1001)+"--cut--\r\n").
		shows(http.StatusUnprocessableEntity, "0 of 1,000 files", "Pick again")
}
