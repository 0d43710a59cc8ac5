package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Edit is a change to an item. A nil field is left as it is.
type Edit struct {
	Caption     *string
	Visibility  *media.Visibility
	Named       []media.GuestID // goes with the visibility of that name
	PlaceHidden *bool
	Replication *int
	// KeepSafe raises the replication to where the server rack holds a copy.
	KeepSafe bool
}

func (e Edit) apply(it *media.Item) (err error) {
	if e.Caption != nil {
		if it.Caption, err = cleanCaption(*e.Caption); err != nil {
			return err
		}
	}
	if e.PlaceHidden != nil {
		it.PlaceHidden = *e.PlaceHidden
	}
	if n := e.Replication; n != nil {
		if err := checkReplication(*n); err != nil {
			return err
		}
		it.Asked = *n
	}
	if e.KeepSafe {
		it.Asked = max(it.Asked, 2)
	}
	return e.applyAudience(&it.Audience)
}

func (e Edit) applyAudience(a *media.Audience) error {
	if e.Visibility != nil {
		a.Visibility = *e.Visibility
	}
	switch named := a.Visibility == media.VisibleToNamed; {
	case !named && a.Visibility != media.VisibleToEvent && a.Visibility != media.Private:
		return invalid("visibility", "must be event, named or private")
	case !named && e.Named != nil:
		return invalid("named", "goes only with the visibility named")
	case !named:
		a.Named = ""
	case e.Named != nil:
		a.Named = media.NewGuestList(e.Named...)
	case a.Named == "":
		return invalid("named", "choose at least one guest")
	}
	return nil
}

// reviewAfter returns an item's review once its owner has changed it. In a
// reviewed event, nobody is shown words or pictures that no organiser has passed.
func reviewAfter(e media.Event, before, after media.Item) media.Review {
	widened := after.Within(before.Audience) != after.Audience
	if e.Reviewed && before.Review != media.Hidden && (after.Caption != before.Caption || widened && before.Review != media.Approved) {
		return media.Pending
	}
	return before.Review
}

// editor checks an edit, and returns what makes it on an item of an event.
func (l *Library) editor(ctx context.Context, caller access.Caller, id media.EventID, edit Edit) (func(*media.Item) error, error) {
	event, err := l.Event(ctx, caller, id)
	if err == nil && edit.Named != nil {
		err = l.checkNamed(ctx, caller, id, edit.Named)
	}
	return func(it *media.Item) error {
		before := *it
		if err := edit.apply(it); err != nil {
			return err
		}
		it.Review = reviewAfter(event, before, *it)
		return nil
	}, err
}

// Edit changes an item of the caller's. Of another's, an organiser can change only the replication.
func (l *Library) Edit(ctx context.Context, caller access.Caller, id media.ItemID, edit Edit) (Item, error) {
	it, err := l.visible(ctx, caller, id)
	if err != nil {
		return Item{}, err
	} else if !caller.Owns(it.Audience) {
		if caller.Organises(it.Event) && edit.onlyReplication() {
			return l.order(ctx, caller, id, *edit.Replication)
		}
		return Item{}, refuse(caller, it, "only its owner can change an item")
	}
	apply, err := l.editor(ctx, caller, it.Event, edit)
	if err != nil {
		return Item{}, err
	}
	if it, err = l.change(ctx, id, apply); err != nil {
		return Item{}, err
	}
	return l.locateOne(ctx, caller, it)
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
