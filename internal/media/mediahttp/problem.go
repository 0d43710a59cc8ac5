package mediahttp

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"hyraxtube/internal/media"
)

// ProblemType is the content type of an error.
const ProblemType = "application/problem+json"

// WriteProblem answers with an RFC 9457 problem.
func WriteProblem(w http.ResponseWriter, status int, detail string) {
	maps.Copy(w.Header(), Advise(status))
	writeProblem(w, status, map[string]any{"detail": detail})
}

// WriteBusy answers that the client should ask again after a wait, of which only whole seconds count.
func WriteBusy(w http.ResponseWriter, wait time.Duration, detail string) {
	if wait >= time.Second {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait/time.Second)))
	}
	writeProblem(w, http.StatusServiceUnavailable, map[string]any{"detail": detail})
}

// WriteUnfinished answers with a problem that has the progress, if err is a
// *media.Unfinished, and reports whether it is.
func WriteUnfinished(w http.ResponseWriter, err error) bool {
	unfinished, ok := errors.AsType[*media.Unfinished](err)
	if ok {
		w.Header().Set("Retry-After", "1") // the next request waits, too
		writeProblem(w, http.StatusServiceUnavailable, map[string]any{"detail": unfinished.Why, "progress": unfinished.Progress})
	}
	return ok
}

func writeProblem(w http.ResponseWriter, status int, problem map[string]any) {
	w.Header().Set("Content-Type", ProblemType)
	w.WriteHeader(status)
	problem["title"], problem["status"] = http.StatusText(status), status
	_ = json.NewEncoder(w).Encode(problem) // fails only if the client has gone
}

// refusals turns the errors that http.ServeContent writes into problems.
type refusals struct {
	http.ResponseWriter
	refused bool
}

var refusalDetails = map[int]string{
	http.StatusPreconditionFailed:           "the original is not the one that the request's condition names",
	http.StatusRequestedRangeNotSatisfiable: "Range: it is malformed, or lies past the end of the original",
}

func (r *refusals) WriteHeader(status int) {
	if status < http.StatusBadRequest {
		r.ResponseWriter.WriteHeader(status)
		return
	}
	r.refused = true
	r.Header().Del("Content-Disposition")
	WriteProblem(r.ResponseWriter, status, refusalDetails[status])
}

func (r *refusals) Write(p []byte) (int, error) {
	if r.refused {
		return len(p), nil
	}
	return r.ResponseWriter.Write(p)
}

// ReadFrom keeps within reach the connection's own, which sends a file without copying it.
func (r *refusals) ReadFrom(content io.Reader) (int64, error) {
	return io.Copy(r.ResponseWriter, content)
}
