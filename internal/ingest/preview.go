package ingest

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/storage"
)

// takePreviews stores the previews of the entries that are about to become
// items. It stores none until it has all, so a call that drops leaves nothing.
func (in *Ingest) takePreviews(ctx context.Context, phone *fleet.Phone, entries []phonelink.Entry) error {
	pictures := make([][]byte, len(entries))
	var fetches, stores errgroup.Group
	for i, e := range entries {
		if e.Preview && !e.Gone {
			fetches.Go(func() (err error) {
				pictures[i], err = in.fetchPreview(ctx, phone, e.Digest)
				return err
			})
		}
	}
	if err := fetches.Wait(); err != nil {
		return err
	}
	for i, picture := range pictures {
		if picture != nil {
			stores.Go(func() error {
				return in.previews.Put(context.WithoutCancel(ctx), storage.PreviewKey(phone.Guest.ID, entries[i].Digest), bytes.NewReader(picture))
			})
		}
	}
	return stores.Wait()
}

// dropPreviews removes the previews of those entries that are no live items.
func (in *Ingest) dropPreviews(ctx context.Context, phone *fleet.Phone, entries []phonelink.Entry) (errs error) {
	for _, e := range entries {
		if it, err := in.catalog.ItemWith(ctx, phone.Guest.ID, e.Digest); errors.Is(err, media.ErrNotFound) || err == nil && it.State != media.Live {
			errs = errors.Join(errs, in.previews.Remove(ctx, storage.PreviewKey(phone.Guest.ID, e.Digest)))
		}
	}
	return errs
}

// fetchPreview returns nil if none is needed, or if the phone supplies no good
// one, in which case delivery will make one when it is shown.
func (in *Ingest) fetchPreview(ctx context.Context, phone *fleet.Phone, file media.Digest) ([]byte, error) {
	if it, err := in.catalog.ItemWith(ctx, phone.Guest.ID, file); err == nil && it.State != media.Lost {
		return nil, nil
	} else if err != nil && !errors.Is(err, media.ErrNotFound) {
		return nil, err
	}
	picture, err := phone.Link.Preview(ctx, file)
	if errors.Is(err, media.ErrAway) {
		return nil, err
	} else if err != nil || !isPreview(picture) {
		slog.InfoContext(ctx, "a phone sent no usable preview", "phone", phone.ID, "err", err)
		return nil, nil
	}
	return picture, nil
}

// isPreview reports whether a picture is safe to hand to every viewer's browser.
func isPreview(picture []byte) bool {
	config, err := jpeg.DecodeConfig(bytes.NewReader(picture))
	return err == nil && max(config.Width, config.Height) <= media.PreviewSide
}
