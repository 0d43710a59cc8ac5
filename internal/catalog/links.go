package catalog

import (
	"context"
	"database/sql"
	"time"

	"hyraxtube/internal/media"
)

// Link is the record of a URL that grants something to whoever has it.
type Link struct {
	Key     string // the hash of its secret
	Purpose string
	Event   media.EventID
	Guest   media.GuestID // who made it; "" for the organiser
	Subject string        // what it is for, such as an item's id
	Made    time.Time
	Expires time.Time // zero for never
}

const linkColumns = `key, purpose, event, guest, subject, made, expires`

// A link ends with its time, and when its maker is blocked or leaves.
const selectLinks = `SELECT ` + linkColumns + ` FROM links l WHERE coalesce(expires > 1000 * unixepoch('subsec'), 1)
	AND NOT EXISTS (SELECT 1 FROM guests g WHERE g.id = l.guest AND NOT ` + guestAttends + `) AND `

func scanLink(rows *sql.Rows) (l Link, err error) {
	var made int64
	var expires sql.NullInt64
	err = rows.Scan(&l.Key, &l.Purpose, &l.Event, &l.Guest, &l.Subject, &made, &expires)
	l.Made, l.Expires = fromMillis(made), fromNullMillis(expires)
	return l, err
}

// AddLink records a link, and forgets those of its kind that have expired.
func (tx *Tx) AddLink(ctx context.Context, l Link) error {
	if _, err := tx.exec(ctx, `DELETE FROM links WHERE event = ? AND purpose = ? AND subject = ? AND expires < ?`,
		l.Event, l.Purpose, l.Subject, l.Made.UnixMilli()); err != nil {
		return err
	}
	_, err := tx.exec(ctx, `INSERT INTO links (`+linkColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		l.Key, l.Purpose, l.Event, l.Guest, l.Subject, l.Made.UnixMilli(), toNullMillis(l.Expires))
	return err
}

// Link returns the link with a key, if it is for the purpose and has not ended.
func (r reads) Link(ctx context.Context, purpose, key string) (Link, error) {
	return one(ctx, r, "link", scanLink, selectLinks+`key = ? AND purpose = ?`, key, purpose)
}

// Links returns an event's links to one subject that have not ended, the latest first.
func (r reads) Links(ctx context.Context, event media.EventID, purpose, subject string) ([]Link, error) {
	return all(ctx, r, scanLink, selectLinks+`event = ? AND purpose = ? AND subject = ? ORDER BY made DESC`, event, purpose, subject)
}

// RemoveLinks ends an event's links to one subject.
func (tx *Tx) RemoveLinks(ctx context.Context, event media.EventID, purpose, subject string) error {
	_, err := tx.exec(ctx, `DELETE FROM links WHERE event = ? AND purpose = ? AND subject = ?`, event, purpose, subject)
	return err
}

// RemoveLink ends a link.
func (tx *Tx) RemoveLink(ctx context.Context, key string) error {
	_, err := tx.exec(ctx, `DELETE FROM links WHERE key = ?`, key)
	return err
}
