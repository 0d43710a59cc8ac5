// Package transfer reads originals from wherever they are. What comes from a
// phone is checked chunk by chunk and kept, so that readers of one item share
// its crossing of the air.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/watch"
)

// Transfers opens copies.
type Transfers struct {
	catalog *catalog.Catalog
	rack    storage.Rack
	fleet   *fleet.Fleet
	cache   *cache

	completed watch.Value[int] // how many pulls have become whole
}

// New returns Transfers that keep up to cacheSize bytes of items that nobody
// is reading in dir. They empty dir first.
func New(c *catalog.Catalog, rack storage.Rack, f *fleet.Fleet, dir string, cacheSize int64) (*Transfers, error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("clear the cache: %w", err)
	}
	return &Transfers{catalog: c, rack: rack, fleet: f, cache: newCache(dir, cacheSize)}, nil
}

// FromServer opens an item's copy on the server rack.
func (t *Transfers) FromServer(ctx context.Context, it media.Item) (storage.File, error) {
	return t.rack.Open(ctx, storage.OriginalKey(it))
}

// FromPhone opens an item's copy on its phone, for as long as ctx lasts.
// Nothing crosses the air until it is read. Reads fail with media.ErrAway when
// they need a chunk that the phone cannot supply.
func (t *Transfers) FromPhone(ctx context.Context, it media.Item) (*Reader, error) {
	p, err := t.cache.acquire(it)
	if err != nil {
		return nil, err
	}
	r := &Reader{transfers: t, pull: p, end: it.Size}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r, nil
}

// Whole returns the items of which all has been kept, so that they can be read
// without their phones, and a channel that is closed when there is another.
func (t *Transfers) Whole() ([]media.ItemID, <-chan struct{}) {
	_, more := t.completed.Get()
	return t.cache.whole(), more
}

// Forget drops what has been kept of an item, and fails those who are reading it.
func (t *Transfers) Forget(id media.ItemID) { t.cache.discard(id, media.NoSuch("item")) }

// Release drops what has been kept of an item, and lets those who are reading it finish.
func (t *Transfers) Release(id media.ItemID) { t.cache.discard(id, nil) }

// Examine calls use with the nearest copy of an item and the facts that the
// hub itself reads from it, which unlike the catalog's include its layout.
func (t *Transfers) Examine(ctx context.Context, it media.Item, use func(media.Source, media.Facts) error) error {
	src, err := t.nearest(ctx, it)
	if err != nil {
		return err
	}
	defer src.Close()
	facts, err := probe.Read(src, it.Name, time.UTC)
	if err != nil {
		return err
	}
	return use(src, facts)
}

type source interface {
	media.Source
	io.Closer
}

func (t *Transfers) nearest(ctx context.Context, it media.Item) (source, error) {
	if !it.OnServer {
		return t.FromPhone(ctx, it)
	}
	f, err := t.FromServer(ctx, it)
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
