package airtime

import (
	"cmp"
	"container/list"
	"context"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/media"
)

// A turn keeps others waiting only while it moves stirBytes every stallAfter,
// and never for longer than longestTurn. After that it carries on uncounted.
const (
	stirBytes   = 16 << 10
	stallAfter  = 2 * time.Second
	longestTurn = 15 * time.Second
)

// Scheduler gives out turns. The zero Scheduler is ready to use.
type Scheduler struct {
	// AccessPoints returns how many the phones that are here have named. It is
	// called under the scheduler's lock, and is set, if at all, before the first turn.
	AccessPoints func() int

	mu    sync.Mutex // guards what follows, and every cell and turn
	cells map[string]*cell
	moved [classes]int64 // bytes, since the start
}

// Turn is a transfer's leave to move some bytes.
type Turn struct {
	scheduler *Scheduler
	request   Request
	started   chan struct{}

	cell    *cell // nil once it has ended
	station *station
	place   *list.Element // in its queue, until it starts
	since   time.Time     // when it was asked for, and then when it started
	counted bool          // in its cell's load
	moved   int64
	stirred time.Time // when moved last passed a multiple of stirBytes

	displaced func() // set by OnDisplaced
}

// Take waits for a turn, which should be for about a second's worth of bytes.
// The caller reports them with Moved, and calls End. It fails only with ctx.
func (s *Scheduler) Take(ctx context.Context, r Request) (*Turn, error) {
	r.Rack = cmp.Or(r.Rack, media.PhoneRack)
	t := &Turn{scheduler: s, request: r, started: make(chan struct{}), since: time.Now()}
	s.enqueue(t)
	select {
	case <-t.started:
		return t, nil
	case <-ctx.Done():
		t.End()
		return nil, ctx.Err()
	}
}

func (s *Scheduler) enqueue(t *Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cells == nil {
		s.cells = map[string]*cell{}
	}
	c := s.cells[t.request.Rack]
	if c == nil {
		c = newCell(t.request.Rack)
		c.review = time.AfterFunc(linger, func() { s.review(c) })
		s.cells[c.rack] = c
		s.guess(c, t.since)
	}
	c.add(t)
	c.dispatch(time.Now())
}

// review makes the decisions that time alone has changed, until a cell is idle.
func (s *Scheduler) review(c *cell) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if len(c.stations) == 0 && now.Sub(slices.MaxFunc(c.ended[:], time.Time.Compare)) >= linger {
		delete(s.cells, c.rack)
		return
	}
	c.recount(now)
	s.guess(c, now)
	c.dispatch(now)
	c.review.Reset(linger)
}

// Moved reports that n more bytes have crossed.
func (t *Turn) Moved(n int) {
	s := t.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if (t.moved+int64(n))/stirBytes > t.moved/stirBytes {
		t.stirred = time.Now()
	}
	t.moved += int64(n)
	s.moved[t.request.Class] += int64(n)
}

// OnDisplaced offers to cut the turn short for a viewer. Stop is called at most
// once, under the scheduler's lock, and should cancel the transfer's request.
func (t *Turn) OnDisplaced(stop func()) {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	t.displaced = stop
}

// End gives the turn back. It may be called more than once.
func (t *Turn) End() {
	t.scheduler.mu.Lock()
	defer t.scheduler.mu.Unlock()
	if c, now := t.cell, time.Now(); c != nil {
		t.cell = nil
		c.remove(t, now)
		c.dispatch(now)
	}
}

func (t *Turn) stalled(now time.Time) bool {
	return now.Sub(t.stirred) >= stallAfter || now.Sub(t.since) >= longestTurn
}
