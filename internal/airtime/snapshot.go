package airtime

import (
	"cmp"
	"slices"
	"time"
)

// Snapshot is what is on the air, and what is waiting to be.
type Snapshot struct {
	// Transfers has one entry for each turn: those in flight first, then by class and age.
	Transfers []Transfer
	// Totals has one entry for each class, in their order.
	Totals []Total
}

// Transfer is a turn as it stands.
type Transfer struct {
	Request
	Waiting bool
	// Stalled means that it is in flight, but too slow to be keeping others waiting.
	Stalled bool
	Moved   int64
	Since   time.Time // when it began to wait, or to move
}

// Total sums up one class.
type Total struct {
	Class             Class
	InFlight, Waiting int
	Bytes             int64 // moved since the scheduler began
}

// Snapshot returns the present state.
func (s *Scheduler) Snapshot() Snapshot {
	flying, waiting, totals := s.list()
	for _, transfers := range [][]Transfer{flying, waiting} {
		slices.SortFunc(transfers, func(a, b Transfer) int {
			return cmp.Or(cmp.Compare(a.Class, b.Class), a.Since.Compare(b.Since))
		})
	}
	return Snapshot{append(flying, waiting...), totals}
}

func (s *Scheduler) list() (flying, waiting []Transfer, totals []Total) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for class, bytes := range s.moved {
		totals = append(totals, Total{Class: Class(class), Bytes: bytes})
	}
	now := time.Now()
	for _, c := range s.cells {
		for t := range c.flying {
			flying = append(flying, Transfer{Request: t.request, Stalled: t.stalled(now), Moved: t.moved, Since: t.since})
			totals[t.request.Class].InFlight++
		}
		for class := range classes {
			for place := c.waiting[class].Front(); place != nil; place = place.Next() {
				t := place.Value.(*Turn)
				waiting = append(waiting, Transfer{Request: t.request, Waiting: true, Since: t.since})
				totals[class].Waiting++
			}
		}
	}
	return flying, waiting, totals
}
