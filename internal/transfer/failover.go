package transfer

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
)

const (
	// redialTimeout is how long a viewer or an export waits for a phone whose link
	// dropped under it, as one does that roams, to call again.
	redialTimeout = 5 * time.Second
	// hangUpLag is how long after a read fails its link may be seen to have ended.
	hangUpLag = 250 * time.Millisecond
	// maxFailures ends a read whose phone keeps calling back and failing.
	maxFailures = 16
)

// attempts is a reader's dealings with phones. Each call of a phone gets one chance.
type attempts struct {
	item   media.Item   // as it was after the latest failure
	using  *fleet.Phone // the latest to be asked
	failed []*fleet.Phone
	why    error // the first of them did
}

// candidates returns the sources that the reader has not given up on. Those that
// have failed other readers come last, so that each need not find out for itself.
func (r *Reader) candidates() []Source {
	r.pull.mu.Lock()
	tried, shunned := r.tried, r.pull.shunned
	r.pull.mu.Unlock()
	if len(tried.failed) >= maxFailures {
		return nil
	}
	all := slices.DeleteFunc(r.transfers.sources(tried.item), func(s Source) bool { return slices.Contains(tried.failed, s.Phone()) })
	slices.SortStableFunc(all, func(a, b Source) int {
		return cmp.Compare(slices.Index(shunned, a.Phone().ID), slices.Index(shunned, b.Phone().ID))
	})
	return all
}

// awaitSource returns the source to ask next, or why there is none.
func (r *Reader) awaitSource() (Source, error) {
	for redial := time.After(redialTimeout); ; {
		changed := r.transfers.fleet.Changed()
		all := r.candidates()
		r.pull.mu.Lock()
		if len(all) > 0 {
			r.tried.using = all[0].Phone()
		}
		tried := r.tried
		r.pull.mu.Unlock()
		if len(all) > 0 {
			return all[0], nil
		}
		if r.class <= airtime.Export && hungUp(tried.using) {
			select {
			case <-changed:
				continue
			case <-redial:
			case <-r.ctx.Done():
				return nil, r.ctx.Err()
			}
		}
		return nil, cmp.Or(r.transfers.withheld(tried.item), tried.why, ErrPhoneAway)
	}
}

// hungUp reports whether a phone's call has ended.
func hungUp(phone *fleet.Phone) bool {
	if phone == nil {
		return false
	}
	select {
	case <-phone.Link.Done():
		return true
	case <-time.After(hangUpLag):
		return false
	}
}

// giveUpOn notes that a source has failed, and looks again at which there are.
func (r *Reader) giveUpOn(from Source, why error) {
	p, phone := r.pull, from.Phone()
	p.mu.Lock()
	known := slices.Contains(r.tried.failed, phone) // from another of its runs
	p.mu.Unlock()
	if known {
		return
	}
	from.Failed(r.ctx, why)
	latest, err := r.transfers.catalog.Item(r.ctx, p.item.ID)

	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		r.tried.item = latest
	}
	r.tried.failed, r.tried.why = append(r.tried.failed, phone), cmp.Or(r.tried.why, why)
	p.shunned = append(slices.DeleteFunc(slices.Clone(p.shunned), func(id media.PhoneID) bool { return id == phone.ID }), phone.ID)
}
