package transfer

import (
	"context"
	"errors"
	"io"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const (
	// answerTimeout is how long a viewer waits on a phone that says nothing,
	// as one does that has left the network without hanging up.
	answerTimeout = 8 * time.Second
	// stallTimeout is how long a phone may take over one chunk, and
	// rivalTimeout how long it may fall silent if another has the item.
	stallTimeout = 45 * time.Second
	rivalTimeout = 4 * time.Second

	longestTurn = 4 << 20 / chunk.Size
)

var (
	errDisplaced = errors.New("a viewer needs the air")
	errStalled   = errors.New("it stopped sending")
)

// stub is the part of a chunk that had come when a viewer displaced the turn.
type stub struct {
	from  media.PhoneID
	chunk int64
	data  []byte
}

// turn waits for a turn on the air, and fetches about a second's worth of chunks in it.
func (r *run) turn(from Source) error {
	p, phone := r.pull, from.Phone()
	most := min(max(int64(phone.Meter.Rate())/chunk.Size, 1), longestTurn, r.last-r.first)
	turn, err := r.transfers.Air.Take(r.ctx, airtime.Request{
		Class: r.class, Phone: phone.ID, Rack: phone.Rack(), Item: p.item.ID, Bytes: min(most*chunk.Size, p.item.Size),
	})
	if err != nil {
		return err
	}
	defer turn.End()

	var first, last int64
	p.update(func() {
		first, last = stretch(r.chunks(), r.claim(), most)
		first, last = r.first+first, r.first+last
		move(p.chunks[first:last], r.claim(), coming)
	})
	if first == last {
		return nil // a more urgent reader took them over during the wait
	}
	defer p.update(func() { move(p.chunks[first:last], coming, r.claim()) })

	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	if r.class == airtime.Background && !r.firm {
		turn.OnDisplaced(func() { cancel(errDisplaced) })
	}
	in := &intake{turn: turn, rivalled: len(r.candidates()) > 1, stop: func() { cancel(errStalled) }}
	err = r.receive(ctx, from, in, first, last)
	cause := context.Cause(ctx)
	r.firm = errors.Is(cause, errDisplaced) && (in.bytes == 0 || r.stub.data == nil)
	switch {
	case cause == nil || !errors.Is(err, media.ErrAway) || errors.Is(err, chunk.ErrMismatch):
		return err
	case errors.Is(cause, errDisplaced):
		return nil
	}
	return unsupplied(cause)
}

// receive reads chunks from a phone, and keeps each that passes its check.
func (r *run) receive(ctx context.Context, from Source, in *intake, first, last int64) error {
	p, phone := r.pull, from.Phone()
	// The hashes may come as slowly as a chunk may.
	stall := time.AfterFunc(answerTimeout+stallTimeout*time.Duration(chunk.HashesLen(p.item.Size))/chunk.Size, in.stop)
	defer stall.Stop()
	if err := p.needHashes(ctx, from); err != nil {
		return err
	}

	buffer := buffers.Get().(*[chunk.Size]byte)
	defer buffers.Put(buffer)
	var begun int
	var err error
	defer phone.Meter.Begin()()
	own, resumable := from.(ownCopy)
	if resumable && r.stub.from == phone.ID && r.stub.chunk == first {
		begun = copy(buffer[:], r.stub.data)
		in.body, err = own.readFrom(ctx, first, last, int64(begun))
	} else {
		in.body, err = from.Read(ctx, first, last)
	}
	if err != nil {
		return unsupplied(err)
	}
	defer in.body.Close()

	r.stub = stub{}
	for i := first; i < last; i, begun = i+1, 0 {
		stall.Reset(stallTimeout)
		data := buffer[:chunk.Span(i, i+1, p.item.Size).Size]
		n, err := io.ReadFull(in, data[begun:])
		phone.Meter.Add(int64(n))
		if err != nil {
			if resumable {
				r.stub = stub{phone.ID, i, append([]byte(nil), data[:begun+n]...)}
			}
			return unsupplied(err)
		}
		if err := p.keep(i, data); err != nil {
			return err
		}
		if p.isWhole() {
			r.transfers.completed.Update(func(n int) int { return n + 1 })
		}
	}
	return nil
}

// intake is a phone's answer, as the scheduler sees it arrive.
type intake struct {
	body     io.ReadCloser
	turn     *airtime.Turn
	rivalled bool   // another phone could be asked instead
	stop     func() // ends the request, as stalled
	bytes    int
}

func (in *intake) Read(p []byte) (int, error) {
	if in.rivalled {
		defer time.AfterFunc(rivalTimeout, in.stop).Stop()
	}
	n, err := in.body.Read(p)
	in.turn.Moved(n)
	in.bytes += n
	return n, err
}

// unsupplied makes any failure of a phone's media.ErrAway. The phone's own
// choice of error must not become the viewer's, so only a mismatch is wrapped.
func unsupplied(err error) error {
	if errors.Is(err, chunk.ErrMismatch) {
		return media.Errorf(media.ErrAway, "the phone's copy is not the one that it published: %w", err)
	}
	return media.Errorf(media.ErrAway, "the phone could not supply this item: %v", err)
}
