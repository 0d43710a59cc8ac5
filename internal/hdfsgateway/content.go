package hdfsgateway

import (
	"context"
	"errors"
	"io"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorarchive"
	"hyraxtube/internal/storage"
)

// content is what a phone has for one file: an item's original, or an hour of its log.
type content struct {
	key  string
	size int64
	text *sensorarchive.Text // nil for an item
}

// isOpen reports whether all who joined an event may have an item's original,
// and so whether Hadoop's users may.
func isOpen(it media.Item, e media.Event, now time.Time) bool {
	return it.State == media.Live && access.OpenToEvent(it.Audience) && !it.PlaceHidden && !e.Sealed(now)
}

// item returns the live item whose original has a key, or else the zero Item.
func (g *Gateway) item(ctx context.Context, key string) (it media.Item, open bool, err error) {
	var event media.Event
	if it, err = g.Catalog.Item(ctx, storage.ItemOf(key)); err == nil {
		event, err = g.Catalog.Event(ctx, it.Event)
	}
	if errors.Is(err, media.ErrNotFound) || err == nil && storage.OriginalKey(it) != key {
		return media.Item{}, false, nil
	}
	return it, err == nil && isOpen(it, event, time.Now()), err
}

// open returns a stretch of a block. It reads from phones only, never from the
// server rack, and asks the catalog first, since HDFS hears of a change later.
func (g *Gateway) open(ctx context.Context, s span, offset, size int64) (io.ReadCloser, error) {
	if offset += s.offset; s.content.text != nil {
		return io.NopCloser(s.content.text.Open(ctx, offset)), nil
	}
	it, open, err := g.item(ctx, s.content.key)
	if err != nil {
		return nil, err
	} else if !open {
		return nil, errNoBlock
	}
	r, err := g.Transfers.FromPhone(ctx, it, airtime.Background)
	if err != nil {
		return nil, err
	}
	_, _ = r.Seek(offset, io.SeekStart) // it fails only before the start
	r.Expect(size)
	return r, nil
}
