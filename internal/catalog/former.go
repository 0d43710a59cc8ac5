package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

// FormerAudiences returns the audiences that each item had just before its
// changes in a stretch of the log. An item had none while it was not live.
func (r reads) FormerAudiences(ctx context.Context, after, through int64) (map[media.ItemID][]media.Audience, error) {
	former := map[media.ItemID][]media.Audience{}
	scan := func(rows *sql.Rows) (id media.ItemID, err error) {
		var a media.Audience
		err = rows.Scan(&id, &a.Event, &a.Owner, &a.Visibility, &a.Named, &a.Review)
		former[id] = append(former[id], a)
		return id, err
	}
	_, err := all(ctx, r, scan, `SELECT DISTINCT c.item, c.event, i.guest, c.visibility, c.named, c.review
		FROM changes c CROSS JOIN items i ON i.id = c.item WHERE c.seq > ? AND c.seq <= ? AND c.visibility IS NOT NULL`, after, through)
	return former, err
}
