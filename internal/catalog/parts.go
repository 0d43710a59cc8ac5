package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

// PartSpan is how many consecutive item Numbers a part covers. It is stored data.
const PartSpan = 4096

// Part names a file of the search index: an event's items in one span of Numbers.
type Part struct {
	Event  media.EventID
	Number int64
}

// SavedPart is the record of a part on the server rack.
type SavedPart struct {
	Part
	Checksum uint32
}

// SavedParts returns the parts that the server rack should hold.
func (r reads) SavedParts(ctx context.Context) ([]SavedPart, error) {
	return all(ctx, r, func(rows *sql.Rows) (p SavedPart, err error) {
		err = rows.Scan(&p.Event, &p.Number, &p.Checksum)
		return p, err
	}, `SELECT event, part, checksum FROM index_parts`)
}

// ChangedParts returns the parts whose items a stretch of the change log touched.
func (r reads) ChangedParts(ctx context.Context, after, through int64) ([]Part, error) {
	return all(ctx, r, func(rows *sql.Rows) (p Part, err error) {
		err = rows.Scan(&p.Event, &p.Number)
		return p, err
	}, `SELECT DISTINCT c.event, i.number / ? FROM changes c CROSS JOIN items i ON i.id = c.item
		WHERE c.seq > ? AND c.seq <= ?`, PartSpan, after, through)
}

// ItemsIn returns the listed items of a part, in order of Number.
func (r reads) ItemsIn(ctx context.Context, p Part) ([]media.Item, error) {
	return r.items(ctx, `WHERE i.number >= ? AND i.number < ? AND i.event = ? AND i.state = 'live'
		AND (i.pair = '' OR i.kind = 'photo') ORDER BY i.number`,
		p.Number*PartSpan, (p.Number+1)*PartSpan, p.Event)
}

// SavePart records a part, in place of any earlier record.
func (tx *Tx) SavePart(ctx context.Context, p SavedPart) error {
	_, err := tx.exec(ctx, `REPLACE INTO index_parts (event, part, checksum) VALUES (?, ?, ?)`, p.Event, p.Number, p.Checksum)
	return err
}

// RemovePart forgets a part.
func (tx *Tx) RemovePart(ctx context.Context, p Part) error {
	_, err := tx.exec(ctx, `DELETE FROM index_parts WHERE event = ? AND part = ?`, p.Event, p.Number)
	return err
}
