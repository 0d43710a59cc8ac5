package hub

import (
	"context"

	"hyraxtube/internal/media"
)

// CutMoments lets a test say what the moments are, and so know their true offsets.
func (h *Hub) CutMoments(ctx context.Context, moments ...media.Moment) (media.CutID, error) {
	event, err := h.library.Catalog.Event(ctx, moments[0].Event)
	if err != nil {
		return "", err
	}
	if len(moments) == 1 {
		return h.library.Cuts.Of(event).Make(ctx, moments[0])
	}
	return h.library.Cuts.Of(event).MakeTop(ctx, moments)
}
