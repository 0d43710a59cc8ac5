package airtime

import (
	"context"
	"io"
	"sync"
	"time"
)

// A paced stream gives its turn back after slice, or after so many bytes.
const (
	slice           = time.Second
	uploadBytes     = 64 << 20
	backgroundBytes = 1 << 20
)

// Paced is a stream that is read only during turns.
type Paced struct {
	scheduler *Scheduler
	ctx       context.Context
	cancel    context.CancelFunc
	request   Request
	stream    io.Reader

	mu    sync.Mutex // guards what follows; net/http may close a body while it reads it
	turn  *Turn
	left  int64 // of the turn's bytes
	until time.Time
}

// Pace returns a stream that takes turns as it is read: the body of an upload,
// or of a request to a phone. It sets r.Bytes itself. The caller closes it,
// which does not close the stream below.
func (s *Scheduler) Pace(ctx context.Context, r Request, stream io.Reader) *Paced {
	if r.Bytes = uploadBytes; r.Class >= Handover {
		r.Bytes = backgroundBytes
	}
	p := &Paced{scheduler: s, request: r, stream: stream}
	p.ctx, p.cancel = context.WithCancel(ctx)
	return p
}

func (p *Paced) Read(b []byte) (int, error) {
	b = b[:min(int64(len(b)), p.request.Bytes)]
	turn, err := p.turnFor(int64(len(b)))
	if err != nil {
		return 0, err
	}
	n, err := p.stream.Read(b)
	turn.Moved(n)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.left -= int64(n); err != nil {
		p.endTurn()
	}
	return n, err
}

// turnFor returns a turn with room for n bytes.
func (p *Paced) turnFor(n int64) (_ *Turn, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.turn != nil && n <= p.left && time.Now().Before(p.until) {
		return p.turn, nil
	}
	if p.endTurn(); p.ctx.Err() != nil {
		return nil, p.ctx.Err()
	}
	p.turn, err = p.scheduler.Take(p.ctx, p.request)
	p.left, p.until = p.request.Bytes, time.Now().Add(slice)
	return p.turn, err
}

func (p *Paced) endTurn() {
	if p.turn != nil {
		p.turn.End()
		p.turn = nil
	}
}

// Close gives back the turn that the stream has, or is waiting for.
func (p *Paced) Close() error {
	p.cancel()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endTurn()
	return nil
}
