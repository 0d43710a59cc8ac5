package catalog

import (
	"context"
	"database/sql"
	"time"

	"hyraxtube/internal/media"
)

// AddMark records a mark.
func (tx *Tx) AddMark(ctx context.Context, m media.Mark) error {
	_, err := tx.exec(ctx, `INSERT INTO marks (id, event, instant, made) VALUES (?, ?, ?, ?)`, m.ID, m.Event, m.At.UnixMilli(), m.Made.UnixMilli())
	return err
}

// RemoveMark removes one of an event's marks, if it is there.
func (tx *Tx) RemoveMark(ctx context.Context, event media.EventID, id media.MarkID) error {
	_, err := tx.exec(ctx, `DELETE FROM marks WHERE id = ? AND event = ?`, id, event)
	return err
}

// Marks returns the last marks made in an event since a time, the latest first.
func (r reads) Marks(ctx context.Context, event media.EventID, since time.Time, limit int) ([]media.Mark, error) {
	return all(ctx, r, func(rows *sql.Rows) (m media.Mark, err error) {
		var at, made int64
		err = rows.Scan(&m.ID, &m.Event, &at, &made)
		m.At, m.Made = fromMillis(at), fromMillis(made)
		return m, err
	}, `SELECT id, event, instant, made FROM marks WHERE event = ? AND made >= ? ORDER BY made DESC LIMIT ?`, event, since.UnixMilli(), limit)
}
