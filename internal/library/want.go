package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Want has the hub fetch an item, with its motion if it is a Live Photo, as soon
// as its phone is here. So does a request for its original while the phone is away.
func (l *Library) Want(ctx context.Context, caller access.Caller, id media.ItemID) error {
	it, err := l.visible(ctx, caller, id)
	if err != nil || it.Wanted && it.Pair == "" {
		return err
	}
	_, err = l.change(ctx, id, func(it *media.Item) error {
		it.Wanted = true
		return nil
	})
	return err
}
