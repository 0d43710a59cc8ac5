package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// MaxReplication is the most copies that an owner or an organiser can ask for.
const MaxReplication = 10

func checkReplication(copies int) error {
	if copies < 1 || copies > MaxReplication {
		return invalid("replication", "must be from 1 to %d", MaxReplication)
	}
	return nil
}

// onlyReplication reports whether an edit asks for copies, and for nothing else.
func (e Edit) onlyReplication() bool {
	return e.Replication != nil && e.Caption == nil && e.Visibility == nil && e.Named == nil && e.PlaceHidden == nil && !e.KeepSafe
}

// order records an organiser's request for copies of a guest's item.
func (l *Library) order(ctx context.Context, caller access.Caller, id media.ItemID, copies int) (Item, error) {
	if err := checkReplication(copies); err != nil {
		return Item{}, err
	}
	it, err := l.change(ctx, id, func(it *media.Item) error {
		if !caller.CanSee(it.Audience) {
			return media.NoSuch("item")
		}
		it.Order(copies)
		return nil
	})
	if err != nil {
		return Item{}, err
	}
	return l.locateOne(ctx, caller, it)
}
