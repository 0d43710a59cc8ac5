package transfer

import (
	"context"
	"errors"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const shortestTurn, longestTurn = 32 << 10, 4 << 20 // bytes

var (
	errDisplaced = errors.New("a viewer needs the air")
	errStalled   = errors.New("it stopped sending")
)

// turnBytes returns how much to ask of a phone that sends so many bytes a second:
// a second's worth of whole chunks. What has been asked for is in a viewer's way,
// so the background asks for half of that, and for part of a chunk if it can.
func turnBytes(class airtime.Class, rate float64, resumable bool) int64 {
	bytes := int64(rate)
	if class == airtime.Background {
		if bytes /= 2; resumable && bytes < chunk.Size {
			return max(bytes, shortestTurn)
		}
	}
	return min(max(bytes-bytes%chunk.Size, chunk.Size), longestTurn)
}

// turn waits for a turn on the air, and fetches the run's next bytes in it.
func (r *run) turn(from Source) error {
	p, phone := r.pull, from.Phone()
	_, resumable := from.(ownCopy)
	bytes := min(turnBytes(r.class, phone.Meter.Rate(), resumable), chunk.Span(r.first, r.last, p.item.Size).Size)
	turn, err := r.transfers.Air.Take(r.ctx, airtime.Request{Class: r.class, Phone: phone.ID, Rack: phone.Rack(), Item: p.item.ID, Bytes: bytes})
	if err != nil {
		return err
	}
	defer turn.End()

	var first, last int64
	p.update(func() {
		first, last = stretch(r.chunks(), r.claim(), chunk.Count(bytes))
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
	err = r.receive(ctx, from, in, first, last, bytes)
	if p.isWhole() {
		r.transfers.completed.Update(func(n int) int { return n + 1 })
	}
	cause := context.Cause(ctx)
	r.firm = errors.Is(cause, errDisplaced) && (in.bytes == 0 || !resumable)
	switch {
	case cause == nil || !errors.Is(err, media.ErrAway) || errors.Is(err, chunk.ErrMismatch):
		return err
	case errors.Is(cause, errDisplaced):
		return nil
	}
	return unsupplied(cause)
}
