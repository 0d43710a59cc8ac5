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
)

// receive reads chunks from a phone, and keeps each that passes its check. From
// its owner's, which can start anywhere, it reads no more than limit bytes.
func (r *run) receive(ctx context.Context, from Source, in *intake, first, last, limit int64) (err error) {
	p, phone := r.pull, from.Phone()
	// The hashes may come as slowly as a chunk may.
	stall := time.AfterFunc(answerTimeout+stallTimeout*time.Duration(chunk.HashesLen(p.item.Size))/chunk.Size, in.stop)
	defer stall.Stop()
	if err := p.needHashes(ctx, from); err != nil {
		return err
	}

	buffer := buffers.Get().(*[chunk.Size]byte)
	defer buffers.Put(buffer)
	defer phone.Meter.Begin()()
	span, begun := chunk.Span(first, last, p.item.Size), 0
	own, resumable := from.(ownCopy)
	if resumable {
		begun = p.readStub(first, phone.ID, buffer[:])
		span = media.Extent{Offset: span.Offset + int64(begun), Size: min(span.Size-int64(begun), limit)}
		in.body, err = own.readSpan(ctx, span)
	} else {
		in.body, err = from.Read(ctx, first, last)
	}
	if err != nil {
		return unsupplied(err)
	}
	defer in.body.Close()

	for i := first; in.bytes < span.Size; i, begun = i+1, 0 {
		stall.Reset(stallTimeout)
		data := buffer[:chunk.Span(i, i+1, p.item.Size).Size]
		n, cut := io.ReadFull(in, data[begun:min(int64(len(data)), int64(begun)+span.Size-in.bytes)])
		phone.Meter.Add(int64(n))
		if begun+n == len(data) {
			err = p.keep(i, data)
		} else if resumable {
			err = p.putStub(i, phone.ID, data[:begun+n])
		}
		if err != nil {
			return err
		} else if cut != nil {
			return unsupplied(cut)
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
	bytes    int64
}

func (in *intake) Read(p []byte) (int, error) {
	if in.rivalled {
		defer time.AfterFunc(rivalTimeout, in.stop).Stop()
	}
	n, err := in.body.Read(p)
	in.turn.Moved(n)
	in.bytes += int64(n)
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
