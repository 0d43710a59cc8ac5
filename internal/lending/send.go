package lending

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sealed"
)

// partPieces make one request, one turn on the air and one sync on the phone.
const partPieces = 32

// send is one copy on its way to one lender.
type send struct {
	*shipment
	to   *lender
	copy sealed.Copy
	held atomic.Int64 // bytes that the phone has, or may have
	stop context.CancelFunc
	// claimed is the room that the phone's status gave as the latest part set out.
	claimed int64
}

// lendersFault marks an error as the lender's, where others are the hub's or the owner's.
type lendersFault struct{ error }

func (f lendersFault) Unwrap() error { return f.error }

func (l *Lending) startSend(p *lender, shipment *shipment) *send {
	id := shipment.item.ID
	s := &send{shipment: shipment, to: p, copy: p.key.Copy(shipment.item)}
	s.held.Store(min(p.holds[id], sealed.Size(s.item.Size)))
	p.sends[id], shipment.sends[p] = s, true
	s.stop = l.work(shipment.ctx, p, func(ctx context.Context) { l.conclude(ctx, s, l.deliver(ctx, s)) })
	return s
}

// conclude gives the credit or the blame for a send to whoever has earned it.
func (l *Lending) conclude(ctx context.Context, s *send, err error) {
	id, p, now := s.item.ID, s.to, time.Now()
	theirs := errors.As(err, new(lendersFault))
	l.change(func() {
		switch it := l.entryOf(s.item); {
		case err == nil:
			l.counters.placed.Add(1)
			l.records.update(p.ID, func(r *record) { r.deliver(now) })
			slog.InfoContext(ctx, "copied to a lender", "item", id, "phone", p.ID, "size", s.item.Size)
		case ctx.Err() != nil && (!theirs || !hungUp(p.Phone)): // it was called off
		case theirs && errors.Is(err, media.ErrFull):
			p.refusal = refusal{s.claimed, sealed.Size(s.item.Size) - s.held.Load(), now}
			l.blame(ctx, p.ID, slipped, err)
		case theirs:
			l.judge(ctx, p.Phone, err)
		case it != nil:
			slog.WarnContext(ctx, "an original cannot be lent just now", "item", id, "err", err)
			it.postpone(now)
			s.cancel()
		}
		delete(p.sends, id)
		delete(s.sends, p)
		p.holds[id] = s.held.Load()
	})
}

// deliver sends what the lender lacks, sees that it can give some back, and records the copy.
func (l *Lending) deliver(ctx context.Context, s *send) error {
	pieces := sealed.Pieces(s.item.Size)
	if held := s.held.Load(); held < sealed.Size(s.item.Size) {
		if err := s.load(); err != nil {
			return err
		}
		// Only the parts before the last are known to have been synced.
		for first := max(held-1, 0) / sealed.PieceSize / partPieces * partPieces; first < pieces; first += partPieces {
			if err := l.sendPart(ctx, s, first, min(first+partPieces, pieces)); err != nil {
				return err
			}
		}
	}
	for _, piece := range []int64{pieces - 1, rand.Int64N(pieces)} {
		if err := l.check(ctx, s.to, s.item, piece, s.class); err != nil {
			return lendersFault{err}
		}
	}
	return l.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.AddLentCopy(ctx, s.item.ID, s.to.Phone.Phone) })
}

func (l *Lending) sendPart(ctx context.Context, s *send, first, last int64) error {
	part, err := s.copy.Seal(s.hashes, s.original, first, last)
	if err != nil {
		return err
	}
	select {
	case s.to.keeping <- struct{}{}:
		defer func() { <-s.to.keeping }()
	case <-ctx.Done():
		return ctx.Err()
	}
	turn, err := l.Transfers.Air.Take(ctx, airtime.Request{
		Class: s.class, Phone: s.to.ID, Rack: s.to.Rack(), Item: s.item.ID, Bytes: int64(len(part)), ToPhone: true,
	})
	if err != nil {
		return err
	}
	defer turn.End()
	s.claimed = s.to.Status().Room
	err = l.patiently(ctx, func(ctx context.Context) error {
		body := io.TeeReader(bytes.NewReader(part), progress{turn})
		return s.to.Link.Keep(ctx, s.copy.Name(), first*sealed.PieceSize, sealed.Size(s.item.Size), body)
	})
	if err != nil {
		s.held.Store(first * sealed.PieceSize)
		return lendersFault{err}
	}
	s.held.Store(last * sealed.PieceSize)
	l.counters.sent.Add(int64(len(part)))
	return nil
}

// progress tells the scheduler of the bytes that are written to it.
type progress struct{ turn *airtime.Turn }

func (p progress) Write(b []byte) (int, error) {
	p.turn.Moved(len(b))
	return len(b), nil
}
