package transfer

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
)

// Examine calls use with the nearest copy of an item and the facts that the
// hub itself reads from it, which unlike the catalog's include its layout. It
// may call use again, and then only the second outcome counts.
func (t *Transfers) Examine(ctx context.Context, it media.Item, class airtime.Class, use func(media.Source, media.Facts) error) error {
	moved, err := t.examine(ctx, it, class, use)
	if moved {
		_, err = t.examine(ctx, it, class, use)
	}
	if errors.Is(err, errRackAway) {
		return errRackAway // without a decoder's words around it
	}
	return err
}

// examine reports whether the file lost its name meanwhile, as one does that
// waited on local disk for the rack. To ffmpeg that looks like a bad file.
func (t *Transfers) examine(ctx context.Context, it media.Item, class airtime.Class, use func(media.Source, media.Facts) error) (moved bool, err error) {
	src, err := t.nearest(ctx, it, class)
	if err != nil {
		return false, err
	}
	defer src.Close()
	facts, err := probe.Read(src, it.Name, time.UTC)
	if err != nil {
		return false, err
	}
	err = use(src, facts)
	if local, ok := src.(*media.File); ok {
		_, lost := os.Stat(local.Name())
		moved = errors.Is(lost, fs.ErrNotExist)
	}
	return moved, err
}

type opened interface {
	media.Source
	io.Closer
}

func (t *Transfers) nearest(ctx context.Context, it media.Item, class airtime.Class) (opened, error) {
	f, err := t.Open(ctx, it, class)
	if err != nil {
		return nil, err
	}
	if local, ok := f.(*os.File); ok { // ffmpeg can open it by name
		info, err := local.Stat()
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		return &media.File{File: local, Info: info}, nil
	}
	return struct {
		media.Source
		io.Closer
	}{io.NewSectionReader(f, 0, it.Size), f}, nil
}
