package replicator

import (
	"math"
	"sync/atomic"
)

// Snapshot is the state of the server rack's copies, across all events.
type Snapshot struct {
	// Budget is the bytes of originals that the rack may hold: the operator's
	// figure, or its room if that is less. It is -1 while neither is known.
	Budget, Used int64
	// Queued items wait for a server copy. Of them, Copying are on their way and
	// Refused have no room; the rest wait for their turn or their phones.
	Queued, Copying, Refused int
	QueuedBytes              int64
	// Unmended copies are bad, and stay for want of another.
	Unmended int

	// The rest count since the hub started. Repaired copies are among the Copied.
	Copied, Evicted, Repaired int64
	ScrubbedBytes             int64
}

type counts struct{ copied, evicted, repaired, scrubbed atomic.Int64 }

// Snapshot does no I/O. Its Budget and Used may be a few seconds old.
func (r *Replicator) Snapshot() Snapshot {
	room, _ := r.room.shown.Get()
	s := Snapshot{
		Budget: room.limit, Used: room.used, Unmended: len(r.health.all(stranded)),
		Copied: r.counts.copied.Load(), Evicted: r.counts.evicted.Load(), Repaired: r.counts.repaired.Load(),
		ScrubbedBytes: r.counts.scrubbed.Load(),
	}
	if s.Budget == math.MaxInt64 {
		s.Budget = -1
	}
	r.queue.mu.Lock()
	defer r.queue.mu.Unlock()
	for _, e := range r.queue.entries {
		if s.Queued, s.QueuedBytes = s.Queued+1, s.QueuedBytes+e.size; e.refused {
			s.Refused++
		} else if e.claimed != 0 {
			s.Copying++
		}
	}
	return s
}
