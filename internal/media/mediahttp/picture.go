package mediahttp

import (
	"bytes"
	"net/http"
	"time"
)

// ServeJPEG answers a GET or HEAD for a small picture that has a version. Only
// the viewer's own browser may keep it, on the given terms of Cache-Control.
func ServeJPEG(w http.ResponseWriter, r *http.Request, picture []byte, version, terms string) {
	h := w.Header()
	h.Set("Content-Type", "image/jpeg")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "private, "+terms)
	h.Set("Etag", `"`+version+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(picture))
}
