package ingest

import (
	"context"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// save records a live item, as half of a Live Photo if its owner has the other.
func save(ctx context.Context, tx *catalog.Tx, it *media.Item) error {
	if it.LiveID == "" || it.Pair != "" {
		return tx.Save(ctx, it)
	}
	halves, err := tx.UnpairedWith(ctx, it.Owner, it.LiveID)
	if err != nil {
		return err
	}
	for _, half := range halves {
		if it.Completes(half.Facts) {
			media.PairUp(it, &half)
			if err := tx.Save(ctx, &half); err != nil {
				return err
			}
			break
		}
	}
	return tx.Save(ctx, it)
}

// dropPhoneCopy records that an item's file has gone from a phone. Editing a
// Live Photo replaces one half, so the other may now pair with the new one.
func dropPhoneCopy(ctx context.Context, tx *catalog.Tx, it media.Item, phone media.PhoneID) error {
	pair := it.Pair
	it.DropPhoneCopy(phone)
	if err := tx.Save(ctx, &it); err != nil || it.Pair == pair {
		return err
	}
	left, err := tx.Items(ctx, []media.ItemID{pair})
	if len(left) == 0 {
		return err
	}
	return save(ctx, tx, &left[0])
}
