package hub

import (
	"net/http"
	"strings"
	"sync"

	"hyraxtube/internal/media/mediahttp"
)

// settleWrites holds back the answer to each request that may have written
// until the server rack has the journal of it. So what a user was told is done
// stays done, even on a hub that is restored from the rack.
func (h *Hub) settleWrites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A HEAD of an upload may publish it, or be the first to tell that it is published.
		if r.Method != http.MethodGet && r.Method != http.MethodHead || strings.HasPrefix(r.URL.Path, "/api/v1/uploads/") {
			answer := w
			settled := sync.OnceValue(func() bool {
				if h.keeper.Settle(r.Context()); !h.keeper.Refused() {
					return true
				}
				clear(answer.Header())
				mediahttp.WriteProblem(answer, http.StatusServiceUnavailable, "this hub has been replaced; try again in a moment")
				return false
			})
			defer settled()
			w = settling{answer, settled}
		}
		next.ServeHTTP(w, r)
	})
}

type settling struct {
	http.ResponseWriter
	settled func() bool // if not, it has answered in the handler's place
}

func (s settling) WriteHeader(status int) {
	if status < http.StatusOK || s.settled() {
		s.ResponseWriter.WriteHeader(status)
	}
}

func (s settling) Write(p []byte) (int, error) {
	if !s.settled() {
		return len(p), nil
	}
	return s.ResponseWriter.Write(p)
}

// Unwrap is for http.ResponseController.
func (s settling) Unwrap() http.ResponseWriter { return s.ResponseWriter }
