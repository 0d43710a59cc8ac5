package mediahttp

import (
	"io"
	"log/slog"
	"mime"
	"net/http"
)

// StreamAttachment answers with a file to save, which write makes as it goes.
// If that fails, it breaks the connection, so that what came so far cannot pass
// for the whole.
func StreamAttachment(w http.ResponseWriter, r *http.Request, name, contentType string, write func(io.Writer) error) {
	h := w.Header()
	h.Set("Content-Type", contentType)
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	h.Set("X-Accel-Buffering", "no") // or nginx keeps it in a temporary file
	w.WriteHeader(http.StatusOK)
	_ = http.NewResponseController(w).Flush() // so that the browser shows the download at once
	if err := write(w); err != nil {
		if r.Context().Err() == nil {
			slog.WarnContext(r.Context(), "a download was cut short", "err", err)
		}
		panic(http.ErrAbortHandler)
	}
}
