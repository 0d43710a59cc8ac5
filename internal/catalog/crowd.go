package catalog

import (
	"context"
	"database/sql"
	"errors"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/crowd"
)

// Counted returns the minutes in which the crowd maps have counted a phone.
func (r reads) Counted(ctx context.Context, phone media.PhoneID) (crowd.Counted, error) {
	data, err := one(ctx, r, "phone", scanValue[[]byte], `SELECT minutes FROM crowd_counted WHERE phone = ?`, phone)
	if err != nil && !errors.Is(err, media.ErrNotFound) {
		return nil, err
	}
	return crowd.ParseCounted(data)
}

// AddSurvey records what an event's phones answered, and the minutes in which
// each has now been counted. Only one process may do so, since it keeps the sums in memory too.
func (c *Catalog) AddSurvey(ctx context.Context, event media.EventID, round crowd.Round, counted map[media.PhoneID]crowd.Counted) error {
	defer c.atlas.Outdate(event, round)
	return c.Write(ctx, func(tx *Tx) error {
		for phone, minutes := range counted {
			if err := tx.saveCounted(ctx, phone, minutes); err != nil {
				return err
			}
		}
		return tx.addRound(ctx, event, round)
	})
}

// saveCounted does nothing if the phone's guest has left meanwhile.
func (tx *Tx) saveCounted(ctx context.Context, phone media.PhoneID, counted crowd.Counted) error {
	data, err := counted.MarshalBinary()
	if err == nil {
		_, err = tx.exec(ctx, `REPLACE INTO crowd_counted SELECT p.id, g.event, ? FROM phones p JOIN guests g ON g.id = p.guest
			WHERE p.id = ? AND g.role != 'left'`, data, phone)
	}
	return err
}

// addRound adds the phones of a round to the piles of an event that is not deleted.
func (tx *Tx) addRound(ctx context.Context, event media.EventID, round crowd.Round) error {
	if _, err := tx.Event(ctx, event); err != nil {
		return err
	}
	for spot, tally := range round {
		key := []any{event, spot.Sensor, spot.Minute, spot.Row, spot.Col}
		p, err := one(ctx, tx.reads, "spot", func(rows *sql.Rows) (p crowd.Pile, err error) {
			err = rows.Scan(pileFields(&p)...)
			return p, err
		}, `SELECT phones, total, least, most, held_phones, held_total, held_least, held_most FROM crowd
			WHERE (event, sensor, minute, north, east) = (?, ?, ?, ?, ?)`, key...)
		if err != nil && !errors.Is(err, media.ErrNotFound) {
			return err
		}
		p = p.Plus(tally)
		if _, err := tx.exec(ctx, `REPLACE INTO crowd VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(key, pileFields(&p)...)...); err != nil {
			return err
		}
	}
	return nil
}

func pileFields(p *crowd.Pile) []any {
	return []any{&p.Shown.Phones, &p.Shown.Sum, &p.Shown.Min, &p.Shown.Max, &p.Held.Phones, &p.Held.Sum, &p.Held.Min, &p.Held.Max}
}

// Crowd sums what may be shown of a period in each cell of an area, or in all if that is nil.
func (c *Catalog) Crowd(ctx context.Context, p crowd.Period, area *media.Circle) (crowd.Sheet, error) {
	return c.atlas.Sheet(ctx, p, area)
}

func (r reads) crowd(ctx context.Context, p crowd.Period) (crowd.Sheet, error) {
	return all(ctx, r, func(rows *sql.Rows) (c crowd.CellTotal, err error) {
		t := &c.Total
		err = rows.Scan(&c.Row, &c.Col, &t.Phones, &t.Sum, &t.Min, &t.Max, &t.Spots, &t.LeastPhones, &t.MostPhones)
		return c, err
	}, `SELECT north, east, sum(phones), sum(total), min(least), max(most), count(*), min(phones), max(phones) FROM crowd
		WHERE event = ? AND sensor = ? AND minute BETWEEN ? AND ? AND phones > 0 GROUP BY north, east ORDER BY north, east`,
		p.Event, p.Sensor, p.First, p.Last)
}

// LastCrowd returns the latest minute that has anything to show, or 0.
func (r reads) LastCrowd(ctx context.Context, event media.EventID, s crowd.Sensor) (crowd.Minute, error) {
	return one(ctx, r, "minute", scanValue[crowd.Minute], `SELECT coalesce(
		(SELECT minute FROM crowd WHERE event = ? AND sensor = ? AND phones > 0 ORDER BY minute DESC LIMIT 1), 0)`, event, s)
}
