package catalog

import (
	"context"

	"hyraxtube/internal/media"
)

// Save records a new or changed item, and sets its Number and Version.
func (tx *Tx) Save(ctx context.Context, it *media.Item) (err error) {
	if it.State == media.Lost && it.Pair != "" {
		if err := tx.unpair(ctx, it); err != nil {
			return err
		}
	}
	if it.State != media.Live {
		if err := tx.dropSummaries(ctx, it.ID); err != nil {
			return err
		}
	}
	if it.Version, err = tx.log(ctx, it.Event, it.ID); err != nil {
		return err
	}
	var lat, lon any
	if it.Place != nil {
		lat, lon = it.Place.Lat, it.Place.Lon
	}
	it.Number, err = tx.exec(ctx, `REPLACE INTO items (number, id, event, guest, phone, state, version,
		epoch, published, visibility, caption, asked, wanted, on_phone, on_server, name, size,
		digest, kind, format, starts, time_source, duration, width, height, lat, lon, device,
		codec, hdr, exotic, live_id, quality, quality_source, curve, named, review, place_hidden, pair, spares, uploaded, lenders, demand, ordered, damaged)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		nullIf(it.Number == 0, it.Number), it.ID, it.Event, it.Owner, nullIf(it.Phone == "", it.Phone), it.State, it.Version,
		it.Epoch, it.Published.UnixMilli(), it.Visibility, it.Caption, it.Asked, it.Wanted, it.OnPhone, it.OnServer, it.Name, it.Size,
		it.Digest[:], it.Kind, it.Format, it.Start.UnixMilli(), it.TimeSource, it.Duration.Milliseconds(), it.Width, it.Height, lat, lon, it.Device,
		it.Codec, it.HDR, it.Exotic, it.LiveID, it.Rating.Quality, it.Rating.Source, it.Rating.Curve,
		it.Named, it.Review, it.PlaceHidden, it.Pair, joinPhones(it.Spares), it.Uploaded, joinPhones(it.Lenders), it.Demand, it.Ordered, it.Damaged)
	return err
}

// SaveRating is Save for a live item of which only the Rating has changed. It
// leaves most indexes alone, and the tallies, which hold nothing of a rating.
func (tx *Tx) SaveRating(ctx context.Context, it *media.Item) (err error) {
	if it.Version, err = tx.log(ctx, it.Event, it.ID); err == nil {
		_, err = tx.exec(ctx, `UPDATE items SET version = ?, quality = ?, quality_source = ?, curve = ? WHERE number = ?`,
			it.Version, it.Rating.Quality, it.Rating.Source, it.Rating.Curve, it.Number)
	}
	return err
}

// Update changes a live item in a write of its own, and returns it as saved.
// If change returns an error, nothing is written.
func (c *Catalog) Update(ctx context.Context, id media.ItemID, change func(*media.Item) error) (it media.Item, err error) {
	err = c.Write(ctx, func(tx *Tx) error {
		if it, err = tx.Item(ctx, id); err != nil {
			return err
		}
		if err := change(&it); err != nil {
			return err
		}
		return tx.Save(ctx, &it)
	})
	return it, err
}
