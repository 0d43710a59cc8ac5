package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

// FormerAudiences returns the audiences that each item had just before its
// changes in a stretch of the log. Nil stands for a time when it was not live.
func (r reads) FormerAudiences(ctx context.Context, after, through int64) (map[media.ItemID][]*media.Audience, error) {
	former := map[media.ItemID][]*media.Audience{}
	scan := func(rows *sql.Rows) (id media.ItemID, err error) {
		a := new(media.Audience)
		if err = rows.Scan(&id, &a.Event, &a.Owner, &a.Visibility, &a.Named, &a.Review); a.Visibility == "" {
			a = nil
		}
		former[id] = append(former[id], a)
		return id, err
	}
	_, err := all(ctx, r, scan, `SELECT DISTINCT c.item, c.event, i.guest, coalesce(c.visibility, ''), coalesce(c.named, ''), coalesce(c.review, '')
		FROM changes c CROSS JOIN items i ON i.id = c.item WHERE c.seq > ? AND c.seq <= ?`, after, through)
	return former, err
}
