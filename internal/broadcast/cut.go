package broadcast

import (
	"context"
	"errors"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/cuts"
	"hyraxtube/internal/media"
)

// CueCut is Cue for the whole of a cut that is ready.
func (s Show) CueCut(ctx context.Context, id media.CutID) (Slot, error) {
	return s.enqueue(ctx, func(tx *catalog.Tx) (Offer, error) {
		if _, err := tx.Cut(ctx, s.Event.ID, id); err != nil {
			return Offer{}, err
		}
		o, ok, err := s.cutOffer(ctx, tx, id)
		if err == nil && !ok {
			err = media.Errorf(media.ErrConflict, "cut: only one that is ready can go on the wall")
		}
		return o, err
	})
}

// cutOffer returns the offer of one of the event's cuts, if it is ready and may be shown.
func (s Show) cutOffer(ctx context.Context, r records, id media.CutID) (o Offer, ok bool, err error) {
	cut, err := r.Cut(ctx, s.Event.ID, id)
	if errors.Is(err, media.ErrNotFound) || err == nil && cut.State != media.CutReady {
		return o, false, nil
	} else if err != nil {
		return o, false, err
	}
	if ok, err = cuts.Intact(ctx, r, cut); !ok || err != nil {
		return o, false, err
	}
	o = Offer{Cut: id, Title: cut.Title, Stretch: media.Stretch{Out: cut.Length()}, Steadiness: Unrated, Arrival: Arrival{State: Ready}}
	o.Item, ok, err = s.item(ctx, r, cut.Scenes[0].Shots[0].Item)
	return o, ok, err
}

// offerOf returns what a cue shows, if it may be shown.
func (s Show) offerOf(ctx context.Context, r records, cue media.Cue) (o Offer, ok bool, err error) {
	if cue.Cut != "" {
		return s.cutOffer(ctx, r, cue.Cut)
	}
	it, ok, err := s.item(ctx, r, cue.Item)
	if ok {
		o = s.shows.offer(it, cue.Stretch)
	}
	return o, ok, err
}
