package lending

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/storage"
)

// shipment is an original that is open for its sends, however many there are
// and however often one is replaced, so that it crosses the air only once.
type shipment struct {
	item   media.Item
	class  airtime.Class
	began  time.Time
	from   media.PhoneID // "" if it needs no phone
	ctx    context.Context
	cancel context.CancelFunc
	sends  map[*lender]bool
	// adopting means that no original is at hand, so only a copy that is already whole will do.
	adopting bool

	load     func() error // opens original and fills in hashes, once
	loaded   atomic.Bool
	original storage.File
	hashes   chunk.Hashes
}

func (l *Lending) ship(ctx context.Context, n need, from media.PhoneID) *shipment {
	s := &shipment{item: n.Item, class: airtime.Background, began: time.Now(), from: from, adopting: from == "" && !l.onHub(n), sends: map[*lender]bool{}}
	if n.urgent {
		s.class = airtime.Handover
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.load = sync.OnceValue(func() error {
		err := l.load(s)
		s.loaded.Store(err == nil)
		l.wake() // its phone is free for the next
		return err
	})
	l.shipments[s.item.ID] = s
	return s
}

const lastPause = time.Minute

func (e *entry) postpone(now time.Time) {
	e.pause = min(max(2*e.pause, firstPause), lastPause)
	e.retry = now.Add(e.pause)
}

// load opens the original and checks all of it, since a lender would be blamed for any damage.
func (l *Lending) load(s *shipment) (err error) {
	if coming := l.Transfers.Missing(s.item, media.Extent{Size: s.item.Size}); coming > 0 {
		if err := l.Scratch(coming); err != nil {
			return err
		}
	}
	if s.original, err = l.Transfers.Open(s.ctx, s.item, s.class); err != nil {
		return err
	}
	var sum chunk.Hasher
	if _, err := io.Copy(&sum, s.original); err != nil {
		return err
	}
	if s.hashes = sum.Hashes(); s.hashes.Digest(sum.Size()) != s.item.Digest {
		l.Rack.Doubt(s.item.ID)
		return fmt.Errorf("the hub's own copy: %w", chunk.ErrMismatch)
	}
	return nil
}

// endShipments stops those whose items have copies enough or are gone, and
// closes those that have no send left.
func (l *Lending) endShipments() {
	for id, s := range l.shipments {
		if it := l.entryOf(s.item); it == nil || !it.short {
			s.cancel()
		}
		if len(s.sends) == 0 {
			delete(l.shipments, id)
			l.workers.Go(func() { l.close(s) })
			l.wake()
		}
	}
}

// close leaves the original in the cache, which makes a later copy free,
// unless the next shipment may need the room.
func (l *Lending) close(s *shipment) {
	const spare = 1 << 30
	if s.cancel(); s.original != nil {
		_ = s.original.Close() // it was only read
	}
	if s.loaded.Load() && l.Scratch(spare) != nil {
		l.Transfers.Release(s.item.ID)
	}
}
