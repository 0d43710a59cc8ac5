package lending

import (
	"sync/atomic"

	"hyraxtube/internal/media"
)

// Snapshot is the state of lending, for the operator.
type Snapshot struct {
	Figures
	// The rest count from the hub's start.
	Placed    int64 // copies
	Lost      int64 // copies found missing or bad
	Erased    int64 // copies, whole or not
	Faults    int64 // of lenders
	SentBytes int64
}

// Figures cover the events at which a phone has lent within the last hour.
type Figures struct {
	Lenders []Lender // those that are here, in no order
	Copies  int      // on lenders, here or not
	Bytes   int64    // of those copies' originals
	Short   int      // items that wait for a copy on a lender
}

// Lender is a phone that lends storage.
type Lender struct {
	Phone   media.PhoneID
	Event   media.EventID
	Copies  int   // whole or not
	Bytes   int64 // that they take
	Room    int64 // by its own account
	Sending int   // copies on their way to it
	Faults  int   // of late
	Barred  bool
}

type counters struct{ placed, lost, erased, faults, sent atomic.Int64 }

// Snapshot returns the state as of the last pass. The caller must not change its Lenders.
func (l *Lending) Snapshot() Snapshot {
	c := &l.counters
	return Snapshot{*l.figures.Load(), c.placed.Load(), c.lost.Load(), c.erased.Load(), c.faults.Load(), c.sent.Load()}
}

// count adds the event to f.
func (s *survey) count(f *Figures) {
	for _, it := range s.items {
		f.Copies, f.Bytes = f.Copies+len(it.Lenders), f.Bytes+int64(len(it.Lenders))*it.Size
		if it.short {
			f.Short++
		}
	}
	for id, p := range s.lenders {
		record := s.records.of(id)
		shown := Lender{
			Phone: id, Event: p.Event.ID, Copies: len(p.holds), Room: p.Status().Room,
			Sending: len(p.sends), Faults: record.faultsAt(s.now), Barred: record.barred(s.now),
		}
		for _, held := range p.holds {
			shown.Bytes += held
		}
		f.Lenders = append(f.Lenders, shown)
	}
}
