package studio

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"hyraxtube/internal/media"
)

// A job may take baseTime, and slowest times the length of what it makes.
const (
	baseTime = 3 * time.Minute
	slowest  = 30
)

var errTooSlow = media.Errorf(media.ErrUnreadable, "the hub gave up converting this item, which took too long")

type stage int

const (
	ordered  stage = iota
	fetching       // the original, which takes no core
	fetched        // and waiting for its turn
	working
	dropped
)

// job makes one rendition, for all who ask for it meanwhile.
type job struct {
	Order
	key        string
	turn, done chan struct{}
	ctx        context.Context
	progress   atomic.Int64 // in thousandths

	// The studio's mutex guards these.
	stop    context.CancelCauseFunc
	stage   stage
	waiters int
	asked   time.Time // when a waiter last left
	err     error
}

func newJob(o Order) *job {
	return &job{Order: o, key: o.key(), turn: make(chan struct{}), done: make(chan struct{})}
}

// unfinished says how far a job is. A nil job found no room in the queue.
func (j *job) unfinished() error {
	if j == nil {
		return &media.Unfinished{Why: "the hub is busy converting other items"}
	}
	return &media.Unfinished{Why: "the hub is converting this item", Progress: float64(j.progress.Load()) / 1000}
}

// step returns what reports the progress of a step that takes the job from
// where it is to until. The job's own never falls, and stays below 1.
func (j *job) step(until float64) func(float64) {
	from := float64(j.progress.Load()) / 1000
	return func(part float64) {
		j.progress.Store(max(j.progress.Load(), int64(math.Round(1000*(from+(until-from)*min(part, 1))))))
	}
}

// work takes a job from its beginning to its end.
func (s *Studio) work(j *job) {
	dir, err := s.shelf.workspace()
	made := filepath.Join(dir, j.key)
	if err == nil {
		defer os.RemoveAll(dir) // or the next start does
		err = s.make(j, made)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case j.ctx.Err() != nil: // which erase does under the lock, so nothing is shelved after it
		if cause := context.Cause(j.ctx); errors.Is(cause, media.ErrNotFound) {
			j.err = cause
		}
	case err == nil:
		j.err = s.shelf.add(made)
	default:
		j.err = err
	}
	if j.err != nil {
		slog.InfoContext(j.ctx, "a rendition could not be made", "item", j.Item.ID, "err", j.err)
		s.failures.note(j.key, j.err)
	}
	j.stop(nil)
	s.leave(j)
}

func (s *Studio) make(j *job, path string) error {
	original, err := s.fetch(j)
	if err != nil {
		return err
	}
	defer original.close()

	s.mu.Lock()
	j.stage = fetched
	s.mu.Unlock()
	s.announce()
	return s.takeTurn(j.ctx, j, func(ctx context.Context, threads int) error {
		progress := j.step(0.99)
		return original.examine(ctx, func(src media.Source, facts media.Facts) error {
			if facts.Kind != j.Item.Kind {
				return media.Errorf(media.ErrUnreadable, "the file is not the %s that its phone said", j.Item.Kind)
			}
			return write(ctx, src, facts, j.Order, path, threads, progress)
		})
	})
}

// write makes a rendition at path, and syncs it.
func write(ctx context.Context, src media.Source, facts media.Facts, o Order, path string, threads int, progress func(float64)) error {
	if facts.Kind == media.Photo {
		return writePhoto(ctx, src, facts, o.Size, path)
	}
	return writeClip(ctx, src, facts, o, path, threads, progress)
}
