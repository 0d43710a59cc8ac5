package transfer

import (
	"cmp"
	"errors"
	"slices"

	"hyraxtube/internal/media"
)

// run fetches a stretch of chunks that a reader has claimed, turn by turn and
// from whichever phone can supply them.
type run struct {
	*Reader
	first, last int64

	// firm means that a viewer displaced its last turn before anything was gained,
	// which must not happen for ever.
	firm bool
}

// launch claims chunks and starts their run. The caller holds the pull's lock.
func (r *Reader) launch(first, last int64) {
	for i := first; i < last; i++ {
		r.pull.chunks[i] = r.claim()
	}
	r.running++
	r.runs.Go(func() {
		run := &run{Reader: r, first: first, last: last}
		err := run.fetch()
		r.pull.update(func() {
			r.err, r.running = cmp.Or(r.err, err), r.running-1
			move(run.chunks(), r.claim(), missing)
		})
	})
}

func (r *run) chunks() []state { return r.pull.chunks[r.first:r.last] }

// hasWork reports whether any of its chunks is neither fetched nor taken over.
func (r *run) hasWork() bool {
	r.pull.mu.Lock()
	defer r.pull.mu.Unlock()
	return r.pull.err == nil && slices.Contains(r.chunks(), r.claim())
}

func (r *run) fetch() error {
	for r.hasWork() {
		from, err := r.awaitSource()
		if err != nil {
			return err
		}
		switch err := r.turn(from); {
		case r.ctx.Err() != nil:
			return r.ctx.Err()
		case errors.Is(err, media.ErrAway):
			r.giveUpOn(from, err)
		case err != nil:
			return err
		}
	}
	return nil
}
