package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

const eventColumns = `id, code, name, zone, starts, ends, collect, venue_lat, venue_lon, venue_radius`

func scanEvent(rows *sql.Rows) (e media.Event, err error) {
	var start int64
	var end sql.NullInt64
	var lat, lon, radius sql.NullFloat64
	err = rows.Scan(&e.ID, &e.Code, &e.Name, &e.Zone, &start, &end, &e.Collect, &lat, &lon, &radius)
	e.Start = fromMillis(start)
	if end.Valid {
		e.End = fromMillis(end.Int64)
	}
	if radius.Valid {
		e.Venue = &media.Circle{Point: media.Point{Lat: lat.Float64, Lon: lon.Float64}, Radius: radius.Float64}
	}
	return e, err
}

// AddEvent records a new event.
func (tx *Tx) AddEvent(ctx context.Context, e media.Event) error {
	var lat, lon, radius any
	if v := e.Venue; v != nil {
		lat, lon, radius = v.Lat, v.Lon, v.Radius
	}
	if _, err := tx.exec(ctx, `INSERT INTO events (`+eventColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.ID, e.Code, e.Name, e.Zone, e.Start.UnixMilli(), nullIf(e.End.IsZero(), e.End.UnixMilli()), e.Collect,
		lat, lon, radius); err != nil {
		return err
	}
	_, err := tx.log(ctx, e.ID, "")
	return err
}

// Event returns the event with an id.
func (r reads) Event(ctx context.Context, id media.EventID) (media.Event, error) {
	return one(ctx, r, "event", scanEvent, `SELECT `+eventColumns+` FROM events WHERE id = ?`, id)
}

// EventByCode returns the event that a join code admits to.
func (r reads) EventByCode(ctx context.Context, code string) (media.Event, error) {
	return one(ctx, r, "event", scanEvent, `SELECT `+eventColumns+` FROM events WHERE code = ?`, code)
}

// Events returns every event, the latest first.
func (r reads) Events(ctx context.Context) ([]media.Event, error) {
	return all(ctx, r, scanEvent, `SELECT `+eventColumns+` FROM events ORDER BY starts DESC, id`)
}
