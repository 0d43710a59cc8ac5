package hub

import (
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"hyraxtube/api"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/phonelink"
	"hyraxtube/web"
)

func (h *Hub) routes() http.Handler {
	r := chi.NewRouter()
	// A cookie goes with any request, so other sites may not make ones that change things.
	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		mediahttp.WriteProblem(w, http.StatusForbidden, "a page of another site may not make this request")
	}))
	r.Use(h.untilClosed, logRequests, sameOrigin.Handler)
	r.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	r.Get(phonelink.Path, h.answerPhone)
	r.Post(controlPath, h.takeOrder)
	calls := api.New(h.library)
	r.Get(api.MetricsPath, calls.ServeHTTP)
	r.With(h.settleWrites).Handle("/api/*", calls)
	r.With(h.settleWrites).Handle("/*", web.New(h.library))
	return r
}

func (h *Hub) untilClosed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !h.serving.TryRLock() {
			mediahttp.WriteProblem(w, http.StatusServiceUnavailable, "the hub is stopping")
			return
		}
		defer h.serving.RUnlock()
		next.ServeHTTP(w, r)
	})
}

// logRequests logs those that change things and, at the debug level, the rest.
// It gives the route and never the path, which can hold a code or a credential.
func logRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		level := slog.LevelInfo
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			level = slog.LevelDebug
		}
		if !slog.Default().Enabled(r.Context(), level) {
			next.ServeHTTP(w, r)
			return
		}
		began, recorder := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r)
		route := ""
		if patterns := chi.RouteContext(r.Context()).RoutePatterns; len(patterns) > 0 {
			route = patterns[len(patterns)-1]
		}
		slog.Log(r.Context(), level, "request", "method", r.Method, "route", route,
			"status", recorder.Status(), "bytes", recorder.BytesWritten(), "took", time.Since(began))
	})
}
