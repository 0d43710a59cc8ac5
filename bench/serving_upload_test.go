package bench

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// uploads sends one file again and again, each time with another number at its end.
type uploads struct {
	content        []byte
	clients, files int // in a turn
	sent           atomic.Uint64
}

// sendFile uploads a file, and returns the path from which it can be had back.
type sendFile func(n int, name string, file io.Reader, size int64) (path string)

// turn returns a function that sends a turn's files and returns their rate in MB/s.
// It then checks one, and lets the disk catch up so that the next turn pays for none of them.
func (u *uploads) turn(b *testing.B, server hubtest.Client, send sendFile, headers ...string) func() float64 {
	return func() float64 {
		var clients sync.WaitGroup
		var path string
		var tail []byte
		took := seconds(func() {
			for client := range u.clients {
				clients.Go(func() {
					for range u.files / u.clients {
						n := u.sent.Add(1)
						box := binary.BigEndian.AppendUint64([]byte("\x00\x00\x00\x10free"), n)
						at := send(int(n), fmt.Sprint("upload-", n), io.MultiReader(bytes.NewReader(u.content), bytes.NewReader(box)), int64(len(u.content)+len(box)))
						if client == 0 {
							path, tail = at, box
						}
					}
				})
			}
			clients.Wait()
		})
		if !bytes.Equal(server.Get(path, headers...).Expect(http.StatusOK).Body, slices.Concat(u.content, tail)) {
			b.Fatalf("%s%s is not what was sent", server.Hub, path)
		}
		syscall.Sync()
		return float64(u.files*len(u.content)) / 1e6 / took
	}
}

// Uploads in one request each, against copyparty's PUT. The hub answers once it has
// hashed, read, synced, recorded and journalled a file. copyparty is asked for a
// SHA-256 too, and syncs nothing.
func BenchmarkServingUploads(b *testing.B) {
	clip := func() []byte {
		content, err := os.ReadFile(mediatest.Clip{Padding: 200e6}.Write(b))
		hubtest.Must(b, err)
		return content
	}
	for _, set := range []struct {
		name string
		*uploads
	}{
		{"50KB-photos", &uploads{content: mediatest.JPEG(b, mediatest.Scene(1, 640, 480), 85, nil), clients: 8, files: 800}},
		{"3MB-photos", &uploads{content: append(mediatest.Photo{}.Bytes(b), clip()[:3e6]...), clients: 8, files: 96}},
		{"200MB-clips", &uploads{content: clip(), clients: 1, files: 2}},
	} {
		b.Run(set.name, func(b *testing.B) {
			s, peers := newStand(b), map[string][]func() float64{}
			for _, peer := range s.copyparties(b) {
				put := func(_ int, name string, file io.Reader, size int64) string {
					post(peer, http.MethodPut, "/"+name+"?ck=sha256", file, size, copypartyPassword...)
					return "/" + name
				}
				measure := set.turn(b, peer, put, copypartyPassword...)
				peers["copyparty"] = append(peers["copyparty"], func() float64 {
					defer removeAll(b, filepath.Join(s.folder, "upload-*"))
					return measure()
				})
			}
			measure := set.turn(b, s.hub.Client, s.sendForm)
			race(b, "MB/s", func() float64 {
				defer s.deleteAll() // as copyparty's are, since memory that the page cache has had before is quicker
				return measure()
			}, peers)
			b.ReportMetric(float64(len(set.content))/1e3, "KB-each")
		})
	}
}

func (s *stand) deleteAll() {
	for _, it := range s.hub.Search(s.event, "limit=1000&histogram=false").Items {
		s.hub.Send(http.MethodDelete, it.Path(), nil).Expect(http.StatusNoContent)
	}
	awaitIdle(s.hub)
	syscall.Sync()
}

// sendForm is a sendFile for the hub.
func (s *stand) sendForm(n int, name string, file io.Reader, size int64) string {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, err := form.CreateFormFile("file", name)
	hubtest.Must(s.hub.T, err)
	head := frame.Len()
	hubtest.Must(s.hub.T, form.Close())
	body := io.MultiReader(bytes.NewReader(frame.Bytes()[:head]), file, bytes.NewReader(frame.Bytes()[head:]))
	answer := post(s.hub.Client, http.MethodPost, s.event.Items(), body, size+int64(frame.Len()),
		"Content-Type", form.FormDataContentType(), "Authorization", "Bearer "+s.guest(n).Token)
	return answer.Get("Location") + "/content"
}

var uploading = &http.Transport{MaxIdleConnsPerHost: 8}

// post sends a body of a known length, as browsers do, and returns the headers of its 201.
func post(server hubtest.Client, method, path string, body io.Reader, size int64, headers ...string) http.Header {
	request, err := http.NewRequestWithContext(server.T.Context(), method, server.Hub+path, body)
	hubtest.Must(server.T, err)
	request.ContentLength = size
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer, err := uploading.RoundTrip(request)
	hubtest.Must(server.T, err)
	defer answer.Body.Close()
	if text, err := io.ReadAll(answer.Body); err != nil || answer.StatusCode != http.StatusCreated {
		server.T.Fatalf("%s%s: status %d, %v: %s", server.Hub, path, answer.StatusCode, err, text)
	}
	return answer.Header
}

func removeAll(b *testing.B, pattern string) {
	paths, err := filepath.Glob(pattern)
	hubtest.Must(b, err)
	for _, path := range paths {
		hubtest.Must(b, os.Remove(path))
	}
	syscall.Sync()
}
