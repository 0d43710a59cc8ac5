package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

const (
	outagePause  = 5 * time.Second
	awayPause    = time.Minute
	longestPause = 30 * time.Minute
)

// progress is the record of a task that has been begun and not settled.
type progress struct {
	rated bool
	// After a failure it pauses, each time for twice as long, so that a file
	// that always fails costs little.
	pause time.Duration
	until time.Time
}

// note keeps track of a task, given the result of one of its steps.
func (s *Summarizer) note(ctx context.Context, r result) {
	begun := s.begun[r.site]
	p := begun[r.task]
	switch {
	case r.err == nil && r.last:
		delete(begun, r.task)
		return
	case r.err == nil:
		p = progress{rated: true}
	case errors.Is(r.err, storage.ErrDown): // no fault of the task's, and the rack has said so
		p.pause = outagePause
	case errors.Is(r.err, media.ErrAway):
		p.pause = min(max(2*p.pause, time.Second), awayPause)
	default:
		p.pause = min(max(2*p.pause, time.Second), longestPause)
		slog.WarnContext(ctx, "a map failed; it will be tried again", "item", r.task.Item, "err", r.err)
	}
	p.until = time.Now().Add(p.pause)
	begun[r.task] = p
}

// due takes all of a site's tasks, and leaves out those that are pausing after a
// failure. It forgets any others that were begun there.
func (s *Summarizer) due(site media.PhoneID, tasks []catalog.Task, now time.Time) (errands []errand) {
	kept := map[catalog.Task]progress{}
	for _, t := range tasks {
		p, begun := s.begun[site][t]
		if begun {
			kept[t] = p
		}
		if !now.Before(p.until) {
			errands = append(errands, errand{t, p})
		}
	}
	s.begun[site] = kept
	return errands
}
