package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/storage"
)

const (
	// entriesPerWrite is few enough that, on a slow uplink, the first items of
	// a long feed are searchable within seconds.
	entriesPerWrite = 16
	askTimeout      = time.Minute
	// feedsPerSecond keeps a phone that never waits from spinning the hub.
	feedsPerSecond = 20
)

// Follow records a phone's feed until ctx or its call ends.
func (in *Ingest) Follow(ctx context.Context, phone *fleet.Phone) error {
	pace := rate.NewLimiter(feedsPerSecond, feedsPerSecond)
	for after := phone.Followed; ; {
		if err := pace.Wait(ctx); err != nil {
			return err
		}
		feed, err := phone.Link.Feed(ctx, after)
		if err != nil {
			return err
		}
		phone.SetStatus(feed.Status)
		for entries := range slices.Chunk(feed.Entries, entriesPerWrite) {
			after = entries[len(entries)-1].Seq
			if err := in.take(ctx, phone, entries, after); err != nil {
				return err
			}
		}
	}
}

// take records entries, and with them that the feed has been followed through
// the given number. An entry that is refused stops no other.
func (in *Ingest) take(ctx context.Context, phone *fleet.Phone, entries []phonelink.Entry, through int64) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	var accepted []phonelink.Entry
	var refusals []phonelink.Notice
	for _, e := range entries {
		switch e, refusal, err := in.admit(ctx, phone, e); {
		case err != nil:
			return err
		case refusal != "":
			refusals = append(refusals, phonelink.Notice{Digest: e.Digest, Refusal: refusal})
		default:
			accepted = append(accepted, e)
		}
	}
	var fetches errgroup.Group
	for _, e := range accepted {
		if e.Preview && !e.Gone {
			fetches.Go(func() error { return in.fetchPreview(ctx, phone, e.Digest) })
		}
	}
	if err := fetches.Wait(); err != nil {
		return err
	}
	if len(refusals) > 0 {
		if err := phone.Link.Tell(ctx, refusals); err != nil {
			return err
		}
	}
	return in.catalog.Write(ctx, func(tx *catalog.Tx) error {
		for _, e := range accepted {
			if err := record(ctx, tx, phone, e); err != nil {
				return fmt.Errorf("record %s: %w", e.Digest, err)
			}
		}
		return tx.SetFollowed(ctx, phone.ID, through)
	})
}

// fetchPreview stores the preview of a file that is about to become an item.
// If the phone supplies no good one, delivery will make one when it is shown.
func (in *Ingest) fetchPreview(ctx context.Context, phone *fleet.Phone, file media.Digest) error {
	if it, err := in.catalog.ItemWith(ctx, phone.Guest.ID, file); err == nil && it.State != media.Lost {
		return nil
	} else if err != nil && !errors.Is(err, media.ErrNotFound) {
		return err
	}
	picture, err := phone.Link.Preview(ctx, file)
	if errors.Is(err, media.ErrAway) {
		return err
	} else if err != nil || !isPreview(picture) {
		slog.InfoContext(ctx, "a phone sent no usable preview", "phone", phone.ID, "err", err)
		return nil
	}
	return in.previews.Put(ctx, storage.PreviewKey(phone.Guest.ID, file), bytes.NewReader(picture))
}

// isPreview reports whether a picture is safe to hand to every viewer's browser.
func isPreview(picture []byte) bool {
	config, err := jpeg.DecodeConfig(bytes.NewReader(picture))
	return err == nil && max(config.Width, config.Height) <= media.PreviewSide
}
