package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// SetFavourite makes an item a favourite of the caller's, or no longer one.
// Nobody else is told.
func (l *Library) SetFavourite(ctx context.Context, caller access.Caller, id media.ItemID, favourite bool) error {
	guest, err := l.viewerOf(ctx, caller, id)
	if err != nil {
		return err
	}
	return l.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SetFavourite(ctx, guest, id, favourite) })
}

// viewerOf returns the guest that the caller is in the event of an item that
// they may see. The hub's organiser becomes one.
func (l *Library) viewerOf(ctx context.Context, caller access.Caller, id media.ItemID) (media.Guest, error) {
	it, err := l.visible(ctx, caller, id)
	if err != nil {
		return media.Guest{}, err
	}
	_, guest, err := l.participant(ctx, caller, it.Event)
	return guest, err
}

// favouritesAmong returns which of some items of one event are the caller's favourites.
func (l *Library) favouritesAmong(ctx context.Context, caller access.Caller, items ...*media.Item) (map[media.ItemID]bool, error) {
	if len(items) == 0 {
		return nil, nil
	}
	guest, joined := caller.GuestIn(items[0].Event)
	if !joined {
		return nil, nil
	}
	ids := make([]media.ItemID, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	ids, err := l.Catalog.FavouritesAmong(ctx, guest.ID, ids)
	favourites := make(map[media.ItemID]bool, len(ids))
	for _, id := range ids {
		favourites[id] = true
	}
	return favourites, err
}

// locateOne is locate, and says too whether the item is a favourite.
func (l *Library) locateOne(ctx context.Context, caller access.Caller, it media.Item) (Item, error) {
	located := l.locate(caller, it)
	favourites, err := l.favouritesAmong(ctx, caller, &it)
	located.Favourite = favourites[it.ID]
	return located, err
}
