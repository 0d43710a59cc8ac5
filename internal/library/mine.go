package library

import (
	"context"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// Pile is a part of a guest's own items.
type Pile string

// The piles.
const (
	Everything Pile = ""
	Unsafe     Pile = "phone"    // not yet on the server rack
	Unasked    Pile = "unasked"  // of those, the ones that are not on their way
	Limited    Pile = "limited"  // not for the whole event, by their owner's choice
	Withheld   Pile = "withheld" // waiting for review, or hidden
)

var piles = map[Pile]func(catalog.Standing) bool{
	Everything: func(catalog.Standing) bool { return true },
	Unsafe:     func(s catalog.Standing) bool { return !s.Safe },
	Unasked:    func(s catalog.Standing) bool { return !s.Safe && !s.Coming },
	Limited:    func(s catalog.Standing) bool { return s.Visibility != media.VisibleToEvent },
	Withheld:   func(s catalog.Standing) bool { return s.Review.Withheld() && s.Visibility != media.Private },
}

// Piles holds the ids in each pile, the latest shot first.
type Piles map[Pile][]media.ItemID

// Mine sorts the caller's items of an event into piles.
func (l *Library) Mine(ctx context.Context, caller access.Caller, id media.EventID) (Piles, error) {
	if !caller.Attends(id) {
		return nil, media.NoSuch("event")
	}
	me, _ := caller.GuestIn(id)
	standings, err := l.Catalog.Standings(ctx, me.ID)
	sorted := Piles{}
	for pile, holds := range piles {
		sorted[pile] = nil
		for _, s := range standings {
			if holds(s) {
				sorted[pile] = append(sorted[pile], s.ID)
			}
		}
	}
	return sorted, err
}

// Pile returns one of the piles, by a name that a user gave.
func (p Piles) Pile(name Pile) ([]media.ItemID, error) {
	ids, known := p[name]
	if !known {
		return nil, invalid("show", "must be phone, unasked, limited or withheld")
	}
	return ids, nil
}

// OwnItems returns those of the items that are the caller's, in the same order.
func (l *Library) OwnItems(ctx context.Context, caller access.Caller, ids []media.ItemID) (own []Item, err error) {
	items, err := l.Catalog.Items(ctx, ids)
	for _, it := range items {
		if caller.Owns(it.Audience) {
			own = append(own, l.locate(caller, it))
		}
	}
	return own, err
}

// EditMany makes one change to items of the caller's in an event, or to none if
// it does not suit them all. It returns how many of them still existed.
func (l *Library) EditMany(ctx context.Context, caller access.Caller, id media.EventID, items []media.ItemID, edit Edit) (int, error) {
	apply, err := l.editor(ctx, caller, id, edit)
	if err != nil {
		return 0, err
	}
	return l.changeOwn(ctx, caller, id, items, apply)
}

// DeleteMany is Delete for items of the caller's in an event.
func (l *Library) DeleteMany(ctx context.Context, caller access.Caller, id media.EventID, items []media.ItemID) (int, error) {
	return l.changeOwn(ctx, caller, id, items, func(it *media.Item) error {
		it.Delete()
		return nil
	})
}

// changeOwn passes over whatever is not the caller's, as it does what is gone,
// so that the two cannot be told apart.
func (l *Library) changeOwn(ctx context.Context, caller access.Caller, id media.EventID, items []media.ItemID, change func(*media.Item) error) (int, error) {
	mine, err := l.Mine(ctx, caller, id)
	if err != nil {
		return 0, err
	}
	items = slices.Sorted(slices.Values(items))
	changed, err := l.changeAll(ctx, slices.DeleteFunc(mine[Everything], func(own media.ItemID) bool {
		_, chosen := slices.BinarySearch(items, own)
		return !chosen
	}), change)
	return len(changed), err
}
