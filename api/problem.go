package api

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"hyraxtube/internal/media/mediahttp"
)

const problemType = "application/problem+json"

// explain returns the RFC 9457 problem for an error, and logs it if it is a fault.
func explain(ctx context.Context, err error) huma.StatusError {
	status, message := mediahttp.Explain(err)
	if status == http.StatusInternalServerError && ctx.Err() == nil {
		slog.ErrorContext(ctx, "a request failed", "err", err)
	}
	return huma.NewError(status, message)
}

// respond returns what huma makes the answer from: a body, or err's problem.
func respond[T any](ctx context.Context, body T, err error) (*reply[T], error) {
	if err != nil {
		return nil, problem(ctx, err)
	}
	return &reply[T]{body}, nil
}

func problem(ctx context.Context, err error) error {
	p := explain(ctx, err)
	return huma.ErrorWithHeaders(p, mediahttp.Advise(p.GetStatus()))
}

// writeProblem is problem for handlers that huma does not run.
func writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	p := explain(r.Context(), err)
	maps.Copy(w.Header(), mediahttp.Advise(p.GetStatus()))
	writeJSON(w, p.GetStatus(), problemType, p)
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func (s *server) methodNotAllowed(w http.ResponseWriter, r *http.Request) {
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, r.URL.Path) {
			w.Header().Add("Allow", method)
		}
	}
	writeJSON(w, http.StatusMethodNotAllowed, problemType, huma.Error405MethodNotAllowed("this path does not take "+r.Method))
}
