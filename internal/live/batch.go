package live

import (
	"slices"
	"sync/atomic"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// change is what a stretch of the log did to one item.
type change struct {
	id     media.ItemID
	former []*media.Audience // each that it had on the way; nil while it was not live
	now    media.Audience
	listed bool
}

// effect is what a change looks like to someone.
type effect int

const (
	unseen effect = iota
	added
	changed
	removed
)

func (c *change) effect(canSee func(media.Audience) bool) effect {
	seen := 0
	for _, a := range c.former {
		if a != nil && canSee(*a) {
			seen++
		}
	}
	switch sees := c.listed && canSee(c.now); {
	case sees && seen == len(c.former):
		return changed
	case sees:
		return added
	case seen > 0:
		return removed
	}
	return unseen
}

// batch is an event's changes in one stretch of the log. Batches form a list
// that only points forward, so those that every listener has passed are garbage.
type batch struct {
	// open holds the changes that look alike to all who browse the event, and
	// digest is what they come to. Most are of this kind.
	open    []change
	digest  news
	guarded []change

	next atomic.Pointer[batch]
}

func batches(items []media.Item, former map[media.ItemID][]*media.Audience) map[media.EventID]*batch {
	byEvent := map[media.EventID]*batch{}
	guarded := func(a *media.Audience) bool { return a != nil && !access.OpenToEvent(*a) }
	for _, it := range items {
		if byEvent[it.Event] == nil {
			byEvent[it.Event] = new(batch)
		}
		b, c := byEvent[it.Event], change{it.ID, former[it.ID], it.Audience, it.Listed()}
		if guarded(&c.now) || slices.ContainsFunc(c.former, guarded) {
			b.guarded = append(b.guarded, c)
		} else {
			b.open = append(b.open, c)
			b.digest.note(c.id, c.effect(access.OpenToEvent))
		}
	}
	return byEvent
}

// last returns the batch that ends the list at present.
func (b *batch) last() *batch {
	for b.next.Load() != nil {
		b = b.next.Load()
	}
	return b
}

// tell adds to n what a caller may know of the batch.
func (b *batch) tell(n *news, caller access.Caller, event media.EventID) {
	sift := func(changes []change) {
		for i := 0; i < len(changes) && !n.stale; i++ {
			n.note(changes[i].id, changes[i].effect(caller.CanSee))
		}
	}
	if caller.Browses(event) {
		n.merge(&b.digest)
	} else {
		sift(b.open)
	}
	sift(b.guarded)
}
