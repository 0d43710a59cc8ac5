package catalog

import (
	"context"
	"database/sql"
	"time"

	"hyraxtube/internal/media"
)

const selectItems = `SELECT (SELECT name FROM guests WHERE id = i.guest), ` + itemColumns + ` FROM items i `

const itemColumns = `i.number, i.id, i.event, i.guest,
	coalesce(i.phone, ''), i.state, i.version,
	i.epoch, i.published, i.visibility, i.caption, i.asked, i.wanted, i.on_phone, i.on_server, i.name, i.size,
	i.digest, i.kind, i.format, i.starts, i.time_source, i.duration, i.width, i.height, i.lat, i.lon, i.device,
	i.codec, i.hdr, i.exotic, i.live_id, i.quality, i.quality_source, i.curve, i.named, i.review, i.place_hidden, i.pair, i.spares, i.uploaded,
	i.lenders, i.demand, i.ordered, i.damaged`

func scanItem(rows *sql.Rows) (media.Item, error) {
	it, err := scanSharedItem(rows)
	return *it, err
}

// scanSharedItem is the hub's most frequent work on the catalog, so it spares
// database/sql the reflection that named types and ints would need.
func scanSharedItem(rows *sql.Rows) (*media.Item, error) {
	it := new(media.Item)
	var raw struct {
		published, start, duration int64
		digest                     sql.RawBytes
		spares, lenders            string
		lat, lon                   sql.NullFloat64
	}
	err := rows.Scan(&it.GuestName, whole(&it.Number), text(&it.ID), text(&it.Event), text(&it.Owner), text(&it.Phone), text(&it.State), whole(&it.Version),
		whole(&it.Epoch), whole(&raw.published), text(&it.Visibility), &it.Caption, whole(&it.Asked), &it.Wanted, &it.OnPhone, &it.OnServer, &it.Name, whole(&it.Size),
		&raw.digest, text(&it.Kind), text(&it.Format), whole(&raw.start), text(&it.TimeSource), whole(&raw.duration), whole(&it.Width), whole(&it.Height), &raw.lat, &raw.lon, &it.Device,
		&it.Codec, &it.HDR, &it.Exotic, &it.LiveID, &it.Rating.Quality, text(&it.Rating.Source), &it.Rating.Curve,
		text(&it.Named), text(&it.Review), &it.PlaceHidden, text(&it.Pair), &raw.spares, &it.Uploaded, &raw.lenders, whole(&it.Demand), whole(&it.Ordered), &it.Damaged)
	it.Published, it.Start, it.Duration = fromMillis(raw.published), fromMillis(raw.start), time.Duration(raw.duration)*time.Millisecond
	copy(it.Digest[:], raw.digest)
	it.Spares, it.Lenders = splitPhones(raw.spares), splitPhones(raw.lenders)
	if raw.lat.Valid {
		it.Place = &media.Point{Lat: raw.lat.Float64, Lon: raw.lon.Float64}
	}
	return it, err
}

func (r reads) items(ctx context.Context, where string, args ...any) ([]media.Item, error) {
	return all(ctx, r, scanItem, selectItems+where, args...)
}

// Item returns the live item with an id.
func (r reads) Item(ctx context.Context, id media.ItemID) (media.Item, error) {
	return one(ctx, r, "item", scanItem, selectItems+`WHERE i.id = ? AND i.state = 'live'`, id)
}

// Items returns the live items among those with the given ids, in the same order.
func (r reads) Items(ctx context.Context, ids []media.ItemID) ([]media.Item, error) {
	found, err := r.items(ctx, `WHERE i.id IN (SELECT value FROM json_each(?)) AND i.state = 'live'`, jsonList(ids))
	byID := make(map[media.ItemID]*media.Item, len(found))
	for i := range found {
		byID[found[i].ID] = &found[i]
	}
	items := make([]media.Item, 0, len(found))
	for _, id := range ids {
		if it := byID[id]; it != nil {
			items = append(items, *it)
		}
	}
	return items, err
}

// ItemWith returns a guest's latest item, in any state, that has a digest.
func (r reads) ItemWith(ctx context.Context, guest media.GuestID, digest media.Digest) (media.Item, error) {
	return one(ctx, r, "item", scanItem,
		selectItems+`WHERE i.guest = ? AND i.digest = ? ORDER BY i.number DESC LIMIT 1`, guest, digest[:])
}

// ItemsChangedOf returns a guest's items, in any state, whose version is above
// the given one, oldest change first.
func (r reads) ItemsChangedOf(ctx context.Context, guest media.GuestID, after int64, limit int) ([]media.Item, error) {
	return r.items(ctx, `WHERE i.guest = ? AND i.version > ? ORDER BY i.version LIMIT ?`, guest, after, limit)
}

// ItemsOf returns a guest's live items, the latest shot first.
func (r reads) ItemsOf(ctx context.Context, guest media.GuestID) ([]media.Item, error) {
	return r.items(ctx, `WHERE i.guest = ? AND i.state = 'live' ORDER BY i.starts DESC`, guest)
}
