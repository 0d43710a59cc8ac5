package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Want has the hub fetch an item as soon as its phone is here, as a request
// for its original does while the phone is away.
func (l *Library) Want(ctx context.Context, caller access.Caller, id media.ItemID) error {
	it, err := l.visible(ctx, caller, id)
	if err != nil || it.Wanted {
		return err
	}
	return l.Delivery.Want(ctx, id)
}
