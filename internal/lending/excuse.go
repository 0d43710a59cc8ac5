package lending

import (
	"context"
	"time"
)

// excusePause comes between the tries to excuse one phone.
const excusePause = 200 * time.Millisecond

// excuse tells a phone that is Leaving when nothing more can be taken from it,
// so that its owner does not wait for room that there is not. Lenders are the
// last resort, which is why it falls to this package. It gives up when stop closes.
func (l *Lending) excuse(ctx context.Context, p *lender, stop <-chan struct{}) (excused bool) {
	for {
		if version, _ := l.Catalog.Head(); !l.Rack.Expects(ctx, p.ID) && !l.needs(ctx, p) {
			p.CatchUp(ctx)
			if l.patiently(ctx, func(ctx context.Context) error { return p.Link.Excuse(ctx, version) }) == nil {
				return true
			}
		}
		select {
		case <-time.After(excusePause):
		case <-stop:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// needs reports whether the next pass has a copy to make or erase that concerns a phone.
func (l *Lending) needs(ctx context.Context, p *lender) bool {
	l.mu.Lock()
	_, passed := l.passes.Get()
	lends := l.events[p.Event.ID] != nil
	l.mu.Unlock()
	if !lends {
		return false
	}
	select {
	case <-passed:
	case <-ctx.Done():
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.events[p.Event.ID]
	return e != nil && e.unsettled[p.ID] || p.tended
}
