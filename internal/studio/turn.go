package studio

import (
	"context"
	"slices"
	"time"
)

// inTurn calls work, which makes so much video on so many threads, when an
// excerpt of that length would have its turn. A cut asks once for each piece, so
// it holds up the wall and the viewers for no longer than one.
func (s *Studio) inTurn(ctx context.Context, length time.Duration, work func(ctx context.Context, threads int) error) error {
	j := newJob(Order{To: length})
	s.mu.Lock()
	j.stage, s.queue = fetched, append(s.queue, j)
	s.mu.Unlock()
	s.announce()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.leave(j)
	}()
	return s.takeTurn(ctx, j, work)
}

// takeTurn waits for the turn of a job that is fetched, and bounds the time that it then takes.
func (s *Studio) takeTurn(ctx context.Context, j *job, work func(ctx context.Context, threads int) error) error {
	select {
	case <-j.turn:
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, baseTime+slowest*j.length(), errTooSlow)
	defer cancel()
	err := work(ctx, j.class().threads(s.cores))
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// leave takes a job out of the queue. The caller holds the mutex.
func (s *Studio) leave(j *job) {
	s.queue = slices.DeleteFunc(s.queue, func(other *job) bool { return other == j })
	close(j.done)
	close(s.room)
	s.room = make(chan struct{})
	s.announce()
}
