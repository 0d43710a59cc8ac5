package hub

import (
	"net/http"
	"strings"
	"sync"
)

// settleWrites holds back the answer to each request that may have written
// until the server rack has the journal of it. So what a user was told is done
// stays done, even on a hub that is restored from the rack.
func (h *Hub) settleWrites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A HEAD of an upload may publish it, or be the first to tell that it is published.
		if r.Method != http.MethodGet && r.Method != http.MethodHead || strings.HasPrefix(r.URL.Path, "/api/v1/uploads/") {
			settle := sync.OnceFunc(func() { h.keeper.Settle(r.Context()) })
			defer settle()
			w = settling{w, settle}
		}
		next.ServeHTTP(w, r)
	})
}

type settling struct {
	http.ResponseWriter
	settle func()
}

func (s settling) WriteHeader(status int) {
	if status >= http.StatusOK {
		s.settle()
	}
	s.ResponseWriter.WriteHeader(status)
}

func (s settling) Write(p []byte) (int, error) {
	s.settle()
	return s.ResponseWriter.Write(p)
}

// Unwrap is for http.ResponseController.
func (s settling) Unwrap() http.ResponseWriter { return s.ResponseWriter }
