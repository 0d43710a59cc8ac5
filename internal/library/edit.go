package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// MaxReplication is the most copies that an owner can ask for.
const MaxReplication = 10

// Edit is a change to an item. A nil field is left as it is.
type Edit struct {
	Caption     *string
	Visibility  *media.Visibility
	Replication *int
}

func (e Edit) apply(it *media.Item) (err error) {
	if e.Caption != nil {
		if it.Caption, err = cleanCaption(*e.Caption); err != nil {
			return err
		}
	}
	if v := e.Visibility; v != nil && *v != it.Visibility {
		if *v != media.VisibleToEvent && *v != media.Private {
			return invalid("visibility", "must be event or private")
		}
		it.Visibility, it.Named = *v, ""
	}
	if n := e.Replication; n != nil {
		if *n < 1 || *n > MaxReplication {
			return invalid("replication", "must be from 1 to %d", MaxReplication)
		}
		it.Asked = *n
	}
	return nil
}

// Edit changes an item of the caller's.
func (l *Library) Edit(ctx context.Context, caller access.Caller, id media.ItemID, edit Edit) (Item, error) {
	it, err := l.change(ctx, id, func(it *media.Item) error {
		if !caller.Owns(it.Audience) {
			return refuse(caller, *it, "only its owner can change an item")
		}
		return edit.apply(it)
	})
	return l.locate(caller, it), err
}

// Delete withdraws an item and has its copies erased. The owner's own file is
// untouched. An organiser can delete even a private item, so that an owner
// cannot keep one from moderation by hiding it for a while.
func (l *Library) Delete(ctx context.Context, caller access.Caller, id media.ItemID) error {
	_, err := l.change(ctx, id, func(it *media.Item) error {
		if !caller.Owns(it.Audience) && !caller.Organises(it.Event) {
			return refuse(caller, *it, "only its owner or the organiser can delete an item")
		}
		it.Delete()
		return nil
	})
	return err
}
