package catalog

import (
	"context"
	"database/sql"
	"iter"

	"hyraxtube/internal/media"
)

// AllItems yields every item, in any state, in order of Number. It reads a page
// at a time, so the caller may be slow and may write.
func (c *Catalog) AllItems(ctx context.Context) iter.Seq2[media.Item, error] {
	return func(yield func(media.Item, error) bool) {
		for after := int64(0); ; {
			page, err := c.items(ctx, `WHERE i.number > ? ORDER BY i.number LIMIT 1024`, after)
			if err != nil {
				yield(media.Item{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, it := range page {
				if after = it.Number; !yield(it, nil) {
					return
				}
			}
		}
	}
}

// ServerBytes returns the size of the originals that the server rack should hold.
func (r reads) ServerBytes(ctx context.Context) (int64, error) {
	return one(ctx, r, "size", scanValue[int64], `SELECT coalesce(sum(bytes), 0) FROM tallies WHERE phones = ''`)
}

// Census counts what a catalog holds.
type Census struct{ Events, Guests, Items, OnServer int64 }

// Census counts the events, guests and live items.
func (r reads) Census(ctx context.Context) (Census, error) {
	return one(ctx, r, "census", func(rows *sql.Rows) (c Census, err error) {
		err = rows.Scan(&c.Events, &c.Guests, &c.Items, &c.OnServer)
		return c, err
	}, `SELECT (SELECT count(*) FROM events WHERE NOT deleted), (SELECT count(*) FROM guests), count(*), coalesce(sum(on_server), 0)
		FROM items WHERE state = 'live'`)
}
