package delivery

import (
	"context"
	"log/slog"
	"net/http"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Viewed counts a viewer of an item, and returns the item with the demand that
// follows. A viewer is a credential, however many requests it makes.
type Viewed func(context.Context, media.Item, access.Key) (media.Item, error)

// Count is Viewed for a request of an item's original or rendition. A HEAD is no view.
func (d *Delivery) Count(r *http.Request, viewer access.Key, it media.Item) media.Item {
	if r.Method != http.MethodGet {
		return it
	}
	viewed, err := d.viewed(r.Context(), it, viewer)
	if err != nil && r.Context().Err() == nil { // which is no reason to turn the viewer away
		slog.ErrorContext(r.Context(), "recording the demand for an item failed", "item", it.ID, "err", err)
	}
	return viewed
}
