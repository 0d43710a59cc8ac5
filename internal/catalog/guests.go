package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

func scanGuest(rows *sql.Rows) (g media.Guest, err error) {
	err = rows.Scan(&g.ID, &g.Event, &g.Name)
	return g, err
}

// AddGuest records a new guest, with the hash of their credential if they have one.
func (tx *Tx) AddGuest(ctx context.Context, g media.Guest, credential []byte) error {
	if _, err := tx.exec(ctx, `INSERT INTO guests (id, event, name, credential) VALUES (?, ?, ?, ?)`,
		g.ID, g.Event, g.Name, nullIf(credential == nil, credential)); err != nil {
		return err
	}
	_, err := tx.log(ctx, g.Event, "")
	return err
}

// GuestsWith returns the guests, one for each event, that a credential's hash stands for.
func (r reads) GuestsWith(ctx context.Context, credential []byte) ([]media.Guest, error) {
	return all(ctx, r, scanGuest, `SELECT id, event, name FROM guests WHERE credential = ?`, credential)
}

// Guests returns the guests of an event.
func (r reads) Guests(ctx context.Context, event media.EventID) ([]media.Guest, error) {
	return all(ctx, r, scanGuest, `SELECT id, event, name FROM guests WHERE event = ?`, event)
}

// Phone is the record of a phone that has joined.
type Phone struct {
	ID    media.PhoneID
	Guest media.Guest
	// Followed is the number of the last entry of its feed that is recorded.
	Followed int64
}

// AddPhone records a new phone and its guest, with the hash of its credential.
func (tx *Tx) AddPhone(ctx context.Context, p Phone, credential []byte) error {
	if err := tx.AddGuest(ctx, p.Guest, nil); err != nil {
		return err
	}
	_, err := tx.exec(ctx, `INSERT INTO phones (id, guest, credential) VALUES (?, ?, ?)`, p.ID, p.Guest.ID, credential)
	return err
}

// PhoneWith returns the phone that has a credential's hash.
func (r reads) PhoneWith(ctx context.Context, credential []byte) (Phone, error) {
	return one(ctx, r, "phone", func(rows *sql.Rows) (p Phone, err error) {
		err = rows.Scan(&p.ID, &p.Followed, &p.Guest.ID, &p.Guest.Event, &p.Guest.Name)
		return p, err
	}, `SELECT p.id, p.followed, g.id, g.event, g.name FROM phones p JOIN guests g ON g.id = p.guest
		WHERE p.credential = ?`, credential)
}

// SetFollowed records how much of a phone's feed has been dealt with.
func (tx *Tx) SetFollowed(ctx context.Context, phone media.PhoneID, seq int64) error {
	_, err := tx.exec(ctx, `UPDATE phones SET followed = ? WHERE id = ?`, seq, phone)
	return err
}
