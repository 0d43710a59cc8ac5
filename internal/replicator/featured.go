package replicator

import (
	"context"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/placement"
)

// featured is the best angle of every moment.
type featured struct {
	mu     sync.Mutex // guards events, and all in it
	events map[media.EventID]map[media.ItemID]*feature
}

type feature struct {
	since   time.Time // when it became the best
	guests  int
	settled bool
}

// Feature names the best angle of each of an event's moments, in place of those
// named before, with the number of guests who filmed that moment. One that stays
// the best for placement.Settling is in demand for as long as it does. Feature
// does no I/O, and nothing of it outlasts a restart.
func (r *Replicator) Feature(event media.EventID, best map[media.ItemID]int) {
	r.featured.set(event, best, time.Now())
}

func (f *featured) set(event media.EventID, best map[media.ItemID]int, now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	features := make(map[media.ItemID]*feature, len(best))
	for id, guests := range best {
		if features[id] = f.events[event][id]; features[id] == nil {
			features[id] = &feature{since: now}
		}
		features[id].guests = guests
	}
	if f.events[event] = features; len(features) == 0 {
		delete(f.events, event)
	}
}

// settle returns the angles that have now been the best for long enough, and had not before.
func (f *featured) settle(now time.Time) (settled []media.ItemID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, features := range f.events {
		for id, best := range features {
			if !best.settled && now.Sub(best.since) >= placement.Settling(best.guests) {
				best.settled, settled = true, append(settled, id)
			}
		}
	}
	return settled
}

// has reports whether an item is a best angle that has settled.
func (f *featured) has(it media.Item) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	best := f.events[it.Event][it.ID]
	return best != nil && best.settled
}

// promote puts the best angles that have settled in demand.
func (r *Replicator) promote(ctx context.Context) error {
	settled := r.featured.settle(time.Now())
	for _, id := range settled {
		r.interest.warm(id, 2)
	}
	return r.reassess(ctx, 2, settled...)
}
