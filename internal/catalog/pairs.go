package catalog

import (
	"context"
	"errors"

	"hyraxtube/internal/media"
)

// UnpairedWith returns a guest's live items that have a LiveID and are in no pair.
func (r reads) UnpairedWith(ctx context.Context, guest media.GuestID, liveID string) ([]media.Item, error) {
	// The repeated condition is what lets SQLite use the partial index.
	return r.items(ctx, `WHERE i.guest = ? AND i.live_id = ? AND i.live_id != '' AND i.state = 'live' AND i.pair = ''
		ORDER BY i.number DESC`, guest, liveID)
}

// unpair has the other half of a Live Photo stand alone once this one is lost.
func (tx *Tx) unpair(ctx context.Context, lost *media.Item) error {
	half, err := tx.Item(ctx, lost.Pair)
	lost.Pair, half.Pair = "", ""
	if errors.Is(err, media.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return tx.Save(ctx, &half)
}
