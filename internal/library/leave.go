package library

import (
	"context"
	"log/slog"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// Leave takes the caller out of an event, and erases all that they gave it. The
// files on their own devices, and their other events, are untouched.
//
// The one write is what counts: the replicator, the studio, the store of uploads
// and the archive of logs each remove files by what the catalog says, after a crash too.
func (l *Library) Leave(ctx context.Context, caller access.Caller, id media.EventID) error {
	me, err := l.Me(caller, id)
	if err != nil {
		return err
	}
	if err := l.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.EraseGuest(ctx, me) }); err != nil {
		return err
	}
	l.Fleet.Dismiss(ctx, me.ID) // which voids their signed URLs
	if err := l.Logs.EraseAbandoned(ctx); err != nil {
		slog.WarnContext(ctx, "erasing a shared sensor log failed; it will be tried again", "err", err)
	}
	return nil
}
