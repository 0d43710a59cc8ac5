package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// A rack's own errors name its machines and paths, so they go no further than the log.
var (
	errRackAway = media.Errorf(media.ErrAway, "%w just now; try again in a little while", storage.ErrDown)
	errBadCopy  = media.Errorf(media.ErrAway, "the server rack's copy of this item cannot be read just now")
)

// ServerReachable reports whether an item has a copy on the server rack that,
// as far as is known, can be read now.
func (t *Transfers) ServerReachable(it media.Item) bool {
	return it.OnServer && storage.Reachable(t.rack, storage.OriginalKey(it))
}

// FromServer opens an item's copy on the server rack, for as long as ctx lasts.
// A file on local disk is an *os.File. Any other, if a read fails, carries on
// from the phone's copy. A failure of the rack's is a media.ErrAway.
func (t *Transfers) FromServer(ctx context.Context, it media.Item, class airtime.Class) (storage.File, error) {
	t.noteRead(it, false)
	f, err := t.rack.Open(ctx, storage.OriginalKey(it))
	if err != nil {
		return nil, t.unserved(ctx, it, err)
	}
	if err := checkSize(f, it.Size); err != nil {
		return nil, t.unserved(ctx, it, errors.Join(err, f.Close()))
	}
	if local, ok := f.(*os.File); ok {
		return local, nil
	}
	return &relay{transfers: t, ctx: ctx, item: it, class: class, server: f, end: it.Size}, nil
}

func (t *Transfers) noteRead(it media.Item, failed bool) {
	if t.ServerRead != nil {
		t.ServerRead(it.ID, failed)
	}
}

func checkSize(f io.Seeker, want int64) error {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	} else if size != want {
		return fmt.Errorf("it has %d bytes and should have %d", size, want)
	}
	_, err = f.Seek(0, io.SeekStart)
	return err
}

// unserved logs a failure of the rack's, unless it has just logged another of
// the kind, and returns the error that a guest may see.
func (t *Transfers) unserved(ctx context.Context, it media.Item, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, storage.ErrDown):
		t.outages.Do(func() { slog.WarnContext(ctx, "originals cannot be read from the server rack", "err", err) })
		return errRackAway
	}
	t.noteRead(it, true)
	t.badCopies.Do(func() {
		slog.ErrorContext(ctx, "the server rack's copy cannot be read, and will be checked", "item", it.ID, "err", err)
	})
	return errBadCopy
}
