package catalog

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"hyraxtube/internal/media"
)

// Upload is the record of a file that a guest sends in pieces.
type Upload struct {
	ID       media.UploadID
	Guest    media.GuestID
	Size     int64
	Metadata map[string]string // as the sender gave it
	Expires  time.Time
	// Item is what the file became, once it is published. Repeated means that
	// the guest had sent it before.
	Item     media.ItemID
	Repeated bool
}

const uploadColumns = `id, guest, size, metadata, expires, item, repeated`

func scanUpload(rows *sql.Rows) (u Upload, err error) {
	var metadata []byte
	var expires int64
	if err := rows.Scan(&u.ID, &u.Guest, &u.Size, &metadata, &expires, &u.Item, &u.Repeated); err != nil {
		return u, err
	}
	u.Expires = fromMillis(expires)
	return u, json.Unmarshal(metadata, &u.Metadata)
}

// AddUpload records a new upload.
func (tx *Tx) AddUpload(ctx context.Context, u Upload) error {
	metadata, err := json.Marshal(u.Metadata)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO uploads (`+uploadColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		u.ID, u.Guest, u.Size, string(metadata), u.Expires.UnixMilli(), u.Item, u.Repeated)
	return err
}

// UpdateUpload records an upload's expiry and outcome, unless it has been removed.
func (tx *Tx) UpdateUpload(ctx context.Context, u Upload) error {
	_, err := tx.exec(ctx, `UPDATE uploads SET (expires, item, repeated) = (?, ?, ?) WHERE id = ?`,
		u.Expires.UnixMilli(), u.Item, u.Repeated, u.ID)
	return err
}

// RemoveUploads forgets uploads.
func (tx *Tx) RemoveUploads(ctx context.Context, ids ...media.UploadID) error {
	for _, id := range ids {
		if _, err := tx.exec(ctx, `DELETE FROM uploads WHERE id = ?`, id); err != nil {
			return err
		}
	}
	return nil
}

// Upload returns the upload with an id, unless it has expired.
func (r reads) Upload(ctx context.Context, id media.UploadID, now time.Time) (Upload, error) {
	return one(ctx, r, "upload", scanUpload, `SELECT `+uploadColumns+` FROM uploads WHERE id = ? AND expires > ?`, id, now.UnixMilli())
}

// UnfinishedUploads returns those of a guest's uploads that are not yet published.
func (r reads) UnfinishedUploads(ctx context.Context, guest media.GuestID) ([]Upload, error) {
	return all(ctx, r, scanUpload, `SELECT `+uploadColumns+` FROM uploads WHERE guest = ? AND item = ''`, guest)
}

// UnfinishedUploadIDs returns the ids of everyone's uploads that are not yet published.
func (r reads) UnfinishedUploadIDs(ctx context.Context) ([]media.UploadID, error) {
	return all(ctx, r, scanValue[media.UploadID], `SELECT id FROM uploads WHERE item = ''`)
}

// StaleUploads returns the uploads that have expired, or whose guest has left,
// was blocked, or went with their event.
func (r reads) StaleUploads(ctx context.Context, now time.Time) ([]media.UploadID, error) {
	return all(ctx, r, scanValue[media.UploadID], `SELECT id FROM uploads u
		WHERE expires <= ? OR NOT EXISTS (SELECT 1 FROM guests g WHERE g.id = u.guest AND `+guestAttends+`)`, now.UnixMilli())
}
