package spool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// roundLength is how long what has failed rests.
const roundLength = time.Second

// Run sends what waits, and whatever is written, until ctx ends.
func (r *Rack) Run(ctx context.Context) {
	q := r.queue
	q.update(func() { q.runners++ })
	defer q.update(func() { q.runners-- })
	var sends sync.WaitGroup
	defer sends.Wait()
	rounds := time.NewTicker(roundLength)
	defer rounds.Stop()
	complaints := rate.Sometimes{Interval: time.Minute}

	for q.newRound(); ctx.Err() == nil; {
		_, changed := q.changes.Get()
		if a, ok := q.next(); ok {
			sends.Go(func() {
				if err := r.try(ctx, a); err != nil && ctx.Err() == nil {
					complaints.Do(func() {
						files, bytes := r.Waiting()
						slog.WarnContext(ctx, "writes wait on local disk for the server rack", "files", files, "bytes", bytes, "err", err)
					})
				}
			})
			continue
		}
		select {
		case <-changed:
		case <-rounds.C:
			q.newRound()
		case <-ctx.Done():
		}
	}
}

// Drain returns once nothing waits, or with the reason why something still
// does. It works with or without Run.
func (r *Rack) Drain(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	before := r.queue.status()
	if r.queue.rouse(); !before.running {
		running.Go(func() { r.Run(ctx) })
	}
	for {
		_, changed := r.queue.changes.Get()
		switch now := r.queue.status(); {
		case now.files == 0:
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("the server rack has yet to take %d of the spooled files: %w", now.files, ctx.Err())
		case now.failures-before.failures >= min(now.files, failuresPerRound):
			return fmt.Errorf("the server rack has yet to take %d of the spooled files: %w", now.files, now.failure)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// try sends what waits for a key and, unless more has come, clears it from the spool.
func (r *Rack) try(ctx context.Context, a attempt) error {
	err := r.send(ctx, a)
	defer r.locks.Lock(a.key)()
	if err == nil && !r.queue.outdated(a) {
		// The tombstone goes first: left alone, it would remove what was just sent.
		if err = r.local.Remove(ctx, tombstones.name(a.key)); err == nil {
			err = r.local.Remove(ctx, files.name(a.key))
		}
	}
	return r.queue.finish(a, err)
}

func (r *Rack) send(ctx context.Context, a attempt) error {
	f, removed, err := r.pending(ctx, a.key)
	switch {
	case err != nil:
		return err
	case removed:
		return r.remote.Remove(ctx, a.key)
	case f == nil: // an earlier attempt sent it, and failed only in clearing up
		return nil
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	// A remote can read part of a section again, and so need not keep it in memory.
	return r.remote.Put(ctx, a.key, io.NewSectionReader(&outgoing{file: f, attempt: a, queue: r.queue}, 0, size))
}

var errOutdated = errors.New("a later write has taken this one's place")

// outgoing is a file on its way to the remote.
type outgoing struct {
	file    io.ReaderAt
	attempt attempt
	queue   *queue
}

// ReadAt is the one place where an outdated attempt is cut short. Anywhere later,
// the remote might still finish it, and after the write that should follow it.
func (o *outgoing) ReadAt(p []byte, offset int64) (int, error) {
	if o.queue.outdated(o.attempt) {
		return 0, errOutdated
	}
	n, err := o.file.ReadAt(p, offset)
	if (offset+int64(n))/stride > offset/stride {
		o.queue.update(func() {
			o.attempt.strides++
			o.queue.encourage(o.attempt.waiting)
		})
	}
	return n, err
}
