package library

import (
	"context"
	"log/slog"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// guestsPerWrite keeps the erasing of a whole event from holding up other writes.
const guestsPerWrite = 64

// Leave takes the caller out of an event, and erases all that they gave it. The
// files on their own devices, and their other events, are untouched.
func (l *Library) Leave(ctx context.Context, caller access.Caller, id media.EventID) error {
	me, err := l.Me(caller, id)
	if err != nil {
		return err
	}
	return l.eraseGuests(ctx, me)
}

// eraseGuests erases each guest whole or not at all, and bears repeating. The
// write is what counts: the replicator, the studio, the store of uploads and the
// archive of logs each remove their files by what the catalog says, after a crash too.
func (l *Library) eraseGuests(ctx context.Context, guests ...media.Guest) error {
	for some := range slices.Chunk(guests, guestsPerWrite) {
		err := l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
			for _, g := range some {
				if err := tx.EraseGuest(ctx, g); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, g := range some {
			l.Fleet.Dismiss(ctx, g.ID) // which voids their signed URLs
		}
	}
	if err := l.Logs.EraseAbandoned(ctx); err != nil {
		slog.WarnContext(ctx, "erasing a shared sensor log failed; it will be tried again", "err", err)
	}
	return nil
}
