package eraser

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// No other event's write waits for more than one batch.
const (
	itemsPerWrite  = 500
	guestsPerWrite = 64
)

// erase removes all that is left of a deleted event. What is on the hub's own
// disk goes first, since that needs no server rack.
func (e *Eraser) erase(ctx context.Context, id media.EventID) error {
	if err := e.eraseLocally(ctx, id); err != nil {
		return err
	}
	// This also finds the index, and any file that no row named.
	if err := storage.RemoveFolder(ctx, e.Rack, storage.EventFolder(id)); err != nil {
		return err
	}
	if err := e.Drain(ctx); err != nil {
		return err
	}
	// The backup's journal has every name, until a snapshot replaces it.
	if err := e.Keeper.Snapshot(ctx); err != nil {
		return err
	}
	err := e.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveEvent(ctx, id) })
	if err == nil {
		delete(e.scrubbed, id)
		slog.InfoContext(ctx, "event erased", "event", id)
	}
	return err
}

func (e *Eraser) eraseLocally(ctx context.Context, id media.EventID) error {
	guests, err := e.Catalog.Guests(ctx, id)
	if err != nil || e.scrubbed[id] && len(guests) == 0 {
		return err
	}
	if err := e.eraseItems(ctx, id); err != nil {
		return err
	}
	for some := range slices.Chunk(guests, guestsPerWrite) {
		if err := e.eraseGuests(ctx, some); err != nil {
			return err
		}
	}
	empty := func() error {
		return e.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.EmptyEvent(ctx, id) })
	}
	if err := e.Index.BetweenSaves(empty); err != nil {
		return err
	}
	if err := errors.Join(e.Cuts.Tidy(ctx), e.Catalog.Scrub(ctx)); err != nil {
		return err
	}
	e.scrubbed[id] = true
	return nil
}

// eraseItems deletes items as their owners would, and removes their rows once
// those who follow the change log have erased what they kept.
func (e *Eraser) eraseItems(ctx context.Context, id media.EventID) error {
	for after := int64(0); ; {
		items, err := e.Catalog.ItemsAfter(ctx, id, after, itemsPerWrite)
		if err != nil || len(items) == 0 {
			return err
		}
		ids := make([]media.ItemID, len(items))
		err = e.Catalog.Write(ctx, func(tx *catalog.Tx) error {
			for i, it := range items {
				ids[i], after = it.ID, it.Number
				it.Delete()
				if err := tx.Save(ctx, &it); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, item := range ids {
			err = errors.Join(err, e.Studio.Erase(item))
		}
		if err := errors.Join(err, e.Index.Await(ctx), e.Similar.Await(ctx), e.Replicator.Await(ctx)); err != nil {
			return err
		}
		if err := e.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveItems(ctx, ids) }); err != nil {
			return err
		}
	}
}

// eraseGuests erases guests as if they had left, and then removes what that leaves.
func (e *Eraser) eraseGuests(ctx context.Context, guests []media.Guest) error {
	ids := make([]media.GuestID, len(guests))
	err := e.Catalog.Write(ctx, func(tx *catalog.Tx) (err error) {
		for i, g := range guests {
			ids[i], err = g.ID, errors.Join(err, tx.EraseGuest(ctx, g))
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, g := range guests {
		e.Fleet.Dismiss(ctx, g.ID)
		if err := storage.RemoveFolder(ctx, e.Previews, storage.PreviewFolder(g.ID)); err != nil {
			return err
		}
	}
	if err := e.Logs.EraseAbandoned(ctx); err != nil {
		return err
	}
	return e.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveGuests(ctx, ids) })
}
