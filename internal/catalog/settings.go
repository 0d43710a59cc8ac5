package catalog

import "context"

// Setting returns a value that the hub keeps about itself, or media.ErrNotFound.
func (r reads) Setting(ctx context.Context, name string) ([]byte, error) {
	return one(ctx, r, "setting", scanValue[[]byte], `SELECT value FROM settings WHERE name = ?`, name)
}

// SetSetting stores a setting, in place of any that has the name.
func (tx *Tx) SetSetting(ctx context.Context, name string, value []byte) error {
	_, err := tx.exec(ctx, `REPLACE INTO settings (name, value) VALUES (?, ?)`, name, value)
	return err
}
