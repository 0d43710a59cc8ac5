package hubtest

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// Piece is the Content-Type of a piece of a resumable upload.
const Piece = "application/offset+octet-stream"

// Tus is Do for a request of the tus protocol.
func (c Client) Tus(method, path string, body []byte, headers ...string) Response {
	c.T.Helper()
	return c.Do(method, path, bytes.NewReader(body), append([]string{"Tus-Resumable", "1.0.0"}, headers...)...)
}

// Metadata returns the Upload-Metadata of names and values given in turn.
func Metadata(pairs ...string) string {
	var encoded []string
	for i := 0; i < len(pairs); i += 2 {
		encoded = append(encoded, pairs[i]+" "+base64.StdEncoding.EncodeToString([]byte(pairs[i+1])))
	}
	return strings.Join(encoded, ",")
}

// Begin asks to begin a resumable upload.
func (c Client) Begin(size int, metadata ...string) Response {
	c.T.Helper()
	return c.Tus(http.MethodPost, "/api/v1/uploads", nil, "Upload-Length", strconv.Itoa(size), "Upload-Metadata", Metadata(metadata...))
}

// Begun returns the path of the upload that the answer says was begun.
func (r Response) Begun() string {
	r.t.Helper()
	location, err := url.Parse(r.Expect(http.StatusCreated).Header.Get("Location"))
	Must(r.t, err)
	return location.Path
}

// Continue sends the piece of an upload that starts at an offset.
func (c Client) Continue(path string, offset int, piece []byte) Response {
	c.T.Helper()
	return c.Tus(http.MethodPatch, path, piece, "Content-Type", Piece, "Upload-Offset", strconv.Itoa(offset))
}

// Offset returns how much the hub has of an upload.
func (c Client) Offset(path string) int {
	c.T.Helper()
	offset, err := strconv.Atoi(c.Tus(http.MethodHead, path, nil).Expect(http.StatusOK).Header.Get("Upload-Offset"))
	Must(c.T, err)
	return offset
}

// Published returns the item that an answer says its upload became.
func (c Client) Published(r Response) Item {
	c.T.Helper()
	if r.Header.Get("Hyrax-Item") == "" {
		c.T.Fatalf("status %d, and no item: %s", r.Status, r.Body)
	}
	return c.Get(Item{ID: r.Header.Get("Hyrax-Item")}.Path()).Expect(http.StatusOK).Item()
}

// Resumably uploads a whole file by tus, and returns its item.
func (c Client) Resumably(file []byte, metadata ...string) Item {
	c.T.Helper()
	return c.Published(c.Continue(c.Begin(len(file), metadata...).Begun(), 0, file))
}
