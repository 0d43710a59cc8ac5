package ingest

import (
	"context"
	"errors"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// admit returns an entry fit to record, or the reason to refuse it.
func (in *Ingest) admit(ctx context.Context, phone *fleet.Phone, e phonelink.Entry) (_ phonelink.Entry, refusal string, err error) {
	if e.Gone {
		return e, "", nil
	}
	if e.TimeSource.ByDeviceClock() {
		e.Start = e.Start.Add(-phone.ClockOffset)
	}
	if e.Original, err = vet(e.Original); err != nil {
		return e, err.Error(), nil //nolint:nilerr // the fault is the entry's
	}
	if !e.IsEdit() {
		return e, "", nil
	}
	// A phone that was away at the deletion does not know to hold this back.
	if before, err := in.catalog.ItemWith(ctx, phone.Guest.ID, e.Replaces); before.State == media.Deleted {
		return e, "it is an edit of an item that was deleted", nil
	} else if err != nil && !errors.Is(err, media.ErrNotFound) {
		return e, "", err
	}
	return e, "", nil
}

// record brings the catalog into line with one admitted entry of a phone's feed.
// It looks only among that phone's guest's items, so no claim touches another's.
func record(ctx context.Context, tx *catalog.Tx, phone *fleet.Phone, e phonelink.Entry) error {
	it, err := tx.ItemWith(ctx, phone.Guest.ID, e.Digest)
	known := err == nil
	switch {
	case !known && !errors.Is(err, media.ErrNotFound):
		return err
	case it.State == media.Deleted, e.Gone && it.State != media.Live:
		return nil
	case e.Gone:
		if e.Withdrawn && it.SharedOnlyBy(phone.ID) {
			it.OnServer, it.Damaged, it.Lenders = false, false, nil
		}
		return dropPhoneCopy(ctx, tx, it, phone.ID)
	case !known:
		if it, err = fromEntry(ctx, tx, phone, e); err != nil {
			return err
		}
	case !it.HeldBy(phone.ID):
		// A phone never again serves a file that was deleted, though its owner may upload it anew.
		if deleted, err := tx.EverDeleted(ctx, it.Owner, it.Digest); deleted || err != nil {
			return err
		}
	}
	if err := reconcile(ctx, tx, it, phone.ID, e); err != nil {
		return err
	}
	return tx.AddTask(ctx, phone.ID, it.ID) // for the summarizer to have it rated
}

// reconcile records that a phone holds an item, with what else is new in its entry.
func reconcile(ctx context.Context, tx *catalog.Tx, it media.Item, phone media.PhoneID, e phonelink.Entry) error {
	if it.Review != "" {
		e.Name = it.Name // guests read it, and an organiser may have already
	}
	// It may have been renamed, or placed by a location log, since it was published.
	placed := it.Place == nil && e.Place != nil
	if placed {
		event, err := tx.Event(ctx, it.Event)
		if err != nil {
			return err
		}
		it.OfferPlace(event, e.Place)
	}
	if renamed := it.Phone == phone && it.Name != e.Name; !renamed && !placed && it.HeldBy(phone) {
		return nil
	}
	if it.AddPhoneCopy(phone); it.Phone == phone {
		it.Name = e.Name
	}
	return save(ctx, tx, &it)
}

// fromEntry returns the item for a file that the hub has not seen before.
func fromEntry(ctx context.Context, tx *catalog.Tx, phone *fleet.Phone, e phonelink.Entry) (media.Item, error) {
	it := newItem(phone.Guest, e.Original)
	if !e.IsEdit() {
		return it, obey(ctx, tx, &it)
	}
	// Trimming a private clip must not show it to the event.
	if before, err := tx.ItemWith(ctx, phone.Guest.ID, e.Replaces); err == nil {
		inherit(&it, before)
	} else if !errors.Is(err, media.ErrNotFound) {
		return it, err
	}
	return it, obey(ctx, tx, &it)
}
