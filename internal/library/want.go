package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Want has the hub fetch an item as soon as its phone is here, as a request
// for its original does while the phone is away.
func (l *Library) Want(ctx context.Context, caller access.Caller, id media.ItemID) error {
	_, err := l.change(ctx, id, func(it *media.Item) error {
		if !caller.CanSee(it.Audience) {
			return media.NoSuch("item")
		}
		it.Wanted = true
		return nil
	})
	return err
}
