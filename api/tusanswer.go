package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

// The headers that tell what a whole upload became.
const (
	itemHeader     = "Hyrax-Item"
	repeatedHeader = "Hyrax-Repeated"
)

// tusAnswer makes tusd's answer like the rest of the API's.
type tusAnswer struct {
	http.ResponseWriter
	request   *http.Request
	publicURL string
	upload    *library.Resumable // once the store has found it
	created   bool               // by this request

	// An error is held back, to be sent as a problem.
	refusal int
	words   strings.Builder
}

type answerKey struct{}

func (a *tusAnswer) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, answerKey{}, a)
}

func answerOf(ctx context.Context) *tusAnswer { return ctx.Value(answerKey{}).(*tusAnswer) }

func (a *tusAnswer) cancels() bool {
	r := a.request
	return r.Method == http.MethodDelete || r.Method == http.MethodPost && r.Header.Get("X-HTTP-Method-Override") == http.MethodDelete
}

func (a *tusAnswer) WriteHeader(status int) {
	h := a.Header()
	if status >= http.StatusBadRequest {
		a.refusal = status
		return
	}
	if extensions := h.Get("Tus-Extension"); extensions != "" {
		h.Set("Tus-Extension", extensions+",expiration")
		// Given the limit, tusd would refuse a larger file without saying what it is.
		h.Set("Tus-Max-Size", strconv.FormatInt(media.MaxFileSize, 10))
	}
	if location := h.Get("Location"); location != "" && !a.isPublic(location) {
		h.Set("Location", uploadsPath+"/"+string(a.upload.ID))
	}
	switch u := a.upload; {
	case u == nil || a.cancels():
	case u.Item == "":
		h.Set("Upload-Expires", u.Expires.UTC().Format(http.TimeFormat))
	default:
		h.Set(itemHeader, string(u.Item))
		h.Set(repeatedHeader, strconv.FormatBool(u.Repeated))
	}
	a.ResponseWriter.WriteHeader(status)
}

// isPublic reports whether a URL that was made from the request is known to
// reach the hub. Behind a proxy it may not, and a path alone always does.
func (a *tusAnswer) isPublic(url string) bool {
	proxied := a.request.Header.Get("X-Forwarded-For")+a.request.Header.Get("Forwarded") != ""
	return !proxied && strings.HasPrefix(url, a.publicURL+"/")
}

// Write takes the words of an error. No other answer has a body.
func (a *tusAnswer) Write(p []byte) (int, error) { return a.words.Write(p) }

// end sends the error that was held back, if there is one.
func (a *tusAnswer) end() {
	if a.refusal == 0 {
		return
	}
	if a.created { // nobody will learn its URL
		_ = a.upload.Cancel(context.WithoutCancel(a.request.Context())) // at worst it expires
	}
	detail := strings.TrimSpace(a.words.String())
	if code, words, _ := strings.Cut(detail, ": "); strings.HasPrefix(code, "ERR_") {
		detail = words
	}
	a.Header().Del("Content-Length")
	a.Header().Set("Tus-Version", tusVersion)
	mediahttp.WriteProblem(a.ResponseWriter, a.refusal, detail)
}

// Unwrap is for http.ResponseController.
func (a *tusAnswer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
