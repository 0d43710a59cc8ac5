package ingest

import (
	"cmp"
	"context"
	"errors"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// record brings the catalog into line with one vetted entry of a phone's feed.
// It looks only among that phone's guest's items, so no claim touches another's.
func record(ctx context.Context, tx *catalog.Tx, phone *fleet.Phone, e phonelink.Entry) error {
	it, err := tx.ItemWith(ctx, phone.Guest.ID, e.Digest)
	known := err == nil
	switch {
	case !known && !errors.Is(err, media.ErrNotFound):
		return err
	case it.State == media.Deleted, e.Gone && !it.OnPhone:
		return nil
	case e.Gone:
		it.DropPhoneCopy()
		return tx.Save(ctx, &it)
	case !known:
		if it, err = fromEntry(ctx, tx, phone, e); err != nil {
			return err
		}
	}
	// A location log may have placed it since it was published.
	if !it.OnPhone || it.Place == nil && e.Place != nil {
		it.State, it.OnPhone, it.Place = media.Live, true, cmp.Or(it.Place, e.Place)
		if err := tx.Save(ctx, &it); err != nil {
			return err
		}
	}
	return tx.AddTask(ctx, phone.ID, it.ID)
}

// fromEntry returns the item for a file that the hub has not seen before.
func fromEntry(ctx context.Context, tx *catalog.Tx, phone *fleet.Phone, e phonelink.Entry) (media.Item, error) {
	it := newItem(phone.Guest, e.Original)
	it.Phone, it.Wanted = phone.ID, phone.Event.Collect == media.CollectAll
	// Trimming a private clip must not show it to the event.
	if before, err := tx.ItemWith(ctx, phone.Guest.ID, e.Replaces); err == nil {
		it.Visibility, it.Caption = before.Visibility, before.Caption
	} else if !errors.Is(err, media.ErrNotFound) {
		return it, err
	}
	return it, nil
}
