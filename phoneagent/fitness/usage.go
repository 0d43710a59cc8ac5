package fitness

import (
	"time"

	"hyraxtube/phoneagent/owner"
)

const (
	// unsettledBytes is what a kill may lose of the count, and under a cap what
	// another event's agent may not yet know of.
	unsettledBytes = 64 << 10
	// unsettledFor keeps an idle phone's pings from costing a write each.
	unsettledFor = time.Minute
)

// usage is one process's view of the count of data that all of them share.
type usage struct {
	state     string
	stored    int64 // by all, when last seen
	unsettled int64 // by this one, since
	moved     int64 // by this one, in all
	settled   time.Time
}

func (u *usage) total() int64 { return u.stored + u.unsettled }

func (u *usage) add(bytes int64, capped bool) {
	u.unsettled, u.moved = u.unsettled+bytes, u.moved+bytes
	if capped && u.unsettled >= unsettledBytes {
		_ = u.settle() // on a full disk the cap holds from memory
	}
}

func (u *usage) refresh() {
	if u.unsettled >= unsettledBytes || u.unsettled > 0 && time.Since(u.settled) >= unsettledFor {
		_ = u.settle() // as in add
	} else if stored, err := owner.Used(u.state); err == nil {
		u.stored = stored
	}
}

func (u *usage) settle() error {
	stored, err := owner.Spend(u.state, u.unsettled)
	if err == nil {
		u.stored, u.unsettled, u.settled = stored, 0, time.Now()
	}
	return err
}
