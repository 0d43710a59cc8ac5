package library

import (
	"context"
	"math"
	"net/url"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Activity counts by time the items that the caller may see. It keeps to the
// event's hours if they hold enough to choose between, so that one photo from
// another year does not squeeze a whole match into a single bin.
func (l *Library) Activity(ctx context.Context, caller access.Caller, event media.Event) (indexer.Histogram, error) {
	found, err := l.search(ctx, caller, indexer.Query{Event: event.ID, From: event.Start, To: event.End, Histogram: true})
	if err == nil && len(found.Histogram.Counts) < 2 {
		found, err = l.search(ctx, caller, indexer.Query{Event: event.ID, Histogram: true})
	}
	return found.Histogram, err
}

// SearchPlaced is Search among the items that show a place.
func (l *Library) SearchPlaced(ctx context.Context, caller access.Caller, id media.EventID, params url.Values) (Results, error) {
	q, err := l.query(ctx, caller, id, params)
	if err != nil {
		return Results{}, err
	}
	if q.Histogram = false; q.Radius == 0 {
		q.Radius = 2 * math.Pi * media.EarthRadius // the whole globe, from anywhere
		if q.Near == nil && q.Sort != indexer.ByDistance {
			q.Near = new(media.Point)
		}
	}
	found, err := l.search(ctx, caller, q)
	all := found.Items
	found.items = func(yield func(Item) bool) { // an owner may have hidden a place since the index was asked
		all(func(it Item) bool { return it.Place == nil || yield(it) })
	}
	return found, err
}
