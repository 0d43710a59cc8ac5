package replicator

import (
	"sync"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/placement"
)

// maxViewers bounds the viewers that are told apart for one item. Past it some
// count twice, by when the item has all the copies that interest can give it.
const maxViewers = 256

// interest is how much attention each item has had of late. It is kept in
// memory: after a restart an item has just the heat of the demand on record.
type interest struct {
	halfLife time.Duration

	mu    sync.Mutex // guards items, and each of them
	items map[media.ItemID]*attention
}

type attention struct {
	heat    placement.Heat // at the time of warmed
	warmed  time.Time
	used    time.Time // when its server copy was last opened
	viewers map[access.Key]struct{}
}

func newInterest(halfLife time.Duration) *interest {
	return &interest{halfLife: halfLife, items: map[media.ItemID]*attention{}}
}

// update brings an item's attention up to now, changes it and returns its heat.
func (in *interest) update(id media.ItemID, change func(*attention)) placement.Heat {
	in.mu.Lock()
	defer in.mu.Unlock()
	a, now := in.items[id], time.Now()
	if a == nil {
		a = &attention{}
		in.items[id] = a
	}
	a.heat, a.warmed = a.heat.After(now.Sub(a.warmed), in.halfLife), now
	change(a)
	return a.heat
}

// view counts a viewer, once however many requests they make.
func (in *interest) view(id media.ItemID, viewer access.Key) placement.Heat {
	return in.update(id, func(a *attention) {
		if _, counted := a.viewers[viewer]; counted {
			return
		}
		// However long ago the first came, a second shows that there may be a third.
		if a.heat++; len(a.viewers) > 0 {
			a.heat = max(a.heat, placement.HeatFor(2))
		}
		if a.viewers == nil || len(a.viewers) == maxViewers {
			a.viewers = map[access.Key]struct{}{}
		}
		a.viewers[viewer] = struct{}{}
	})
}

// warm gives an item at least the heat that calls for so many copies.
func (in *interest) warm(id media.ItemID, copies int) placement.Heat {
	return in.update(id, func(a *attention) { a.heat = max(a.heat, placement.HeatFor(copies)) })
}

// recount lets an item's past viewers count again.
func (in *interest) recount(id media.ItemID) { in.update(id, func(a *attention) { a.viewers = nil }) }

// use notes that an item's server copy is in use.
func (in *interest) use(id media.ItemID) { in.update(id, func(a *attention) { a.used = a.warmed }) }

// read returns an item's heat, and when its server copy was last in use.
func (in *interest) read(id media.ItemID) (heat placement.Heat, used time.Time) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if a := in.items[id]; a != nil {
		return a.heat.After(time.Since(a.warmed), in.halfLife), a.used
	}
	return 0, time.Time{}
}

func (in *interest) forget(id media.ItemID) {
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.items, id)
}
