package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const (
	// answerTimeout is how long a viewer waits on a phone that says nothing,
	// as one does that has left the network without hanging up.
	answerTimeout = 8 * time.Second
	// stallTimeout is how long a phone may take over one chunk.
	stallTimeout = 45 * time.Second
)

var buffers = sync.Pool{New: func() any { return new([chunk.Size]byte) }}

// ErrPhoneAway is the error for an item of which no copy can be reached.
var ErrPhoneAway = media.Errorf(media.ErrAway, "the phone that holds this item is away; the hub will fetch the item when it returns")

// run fetches the chunks from first up to last, which the reader has claimed,
// and gives up its claim on any that do not arrive.
func (r *Reader) run(first, last int64) {
	p := r.pull
	err := ErrPhoneAway
	if sources := r.transfers.sources(r.item); len(sources) > 0 {
		if err = r.fetch(sources[0], first, last); err != nil && r.ctx.Err() == nil {
			sources[0].Failed(r.ctx, err)
		}
	}
	if err == nil {
		if p.isWhole() {
			r.transfers.completed.Update(func(n int) int { return n + 1 })
		}
		return
	}
	p.update(func() {
		r.err = cmp.Or(r.err, err)
		for i := first; i < last; i++ {
			if p.chunks[i] == coming {
				p.chunks[i] = missing
			}
		}
	})
}

func (r *Reader) fetch(from Source, first, last int64) error {
	p, phone := r.pull, from.Phone()
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	// The hashes may come as slowly as a chunk may.
	stall := time.AfterFunc(answerTimeout+stallTimeout*time.Duration(chunk.HashesLen(p.item.Size))/chunk.Size, cancel)
	defer stall.Stop()

	hashes, err := p.loadHashes(ctx, from)
	if err != nil {
		return unsupplied(err)
	}
	defer phone.Meter.Begin()()
	body, err := from.Read(ctx, first, last)
	if err != nil {
		return unsupplied(err)
	}
	defer body.Close()
	buffer := buffers.Get().(*[chunk.Size]byte)
	defer buffers.Put(buffer)
	for i := first; i < last; i++ {
		stall.Reset(stallTimeout)
		span := chunk.Span(i, i+1, p.item.Size)
		data := buffer[:span.Size]
		if _, err := io.ReadFull(body, data); err != nil {
			return unsupplied(err)
		}
		phone.Meter.Add(span.Size)
		if err := hashes.Check(i, data); err != nil {
			return unsupplied(err)
		}
		if _, err := p.file.WriteAt(data, span.Offset); err != nil {
			return fmt.Errorf("keep a chunk: %w", err)
		}
		p.update(func() { p.chunks[i], p.held = held, p.held+1 })
	}
	return nil
}

// unsupplied makes any failure of a phone's media.ErrAway. The phone's own
// choice of error must not become the viewer's, so only a mismatch is wrapped.
func unsupplied(err error) error {
	if errors.Is(err, chunk.ErrMismatch) {
		return media.Errorf(media.ErrAway, "the phone's copy is not the one that it published: %w", err)
	}
	return media.Errorf(media.ErrAway, "the phone could not supply this item: %v", err)
}

// loadHashes fetches the chunk hashes, once for all readers.
func (p *pull) loadHashes(ctx context.Context, from Source) (chunk.Hashes, error) {
	select {
	case p.hashing <- struct{}{}:
		defer func() { <-p.hashing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if p.hashes == nil {
		hashes, err := from.Hashes(ctx)
		if err != nil {
			return nil, err
		}
		p.hashes = hashes
	}
	return p.hashes, nil
}
