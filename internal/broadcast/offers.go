package broadcast

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Offer is a stretch of a showable item, or all of a cut.
type Offer struct {
	Item  media.Item // for a cut, the one that opens it
	Cut   media.CutID
	Title string // the cut's
	media.Stretch
	// Steadiness is the stretch's own quality, 0 to 100, or Unrated.
	Steadiness float64
	Arrival    Arrival
}

func (s *Shows) offer(it media.Item, stretch media.Stretch) Offer {
	return Offer{Item: it, Stretch: stretch, Steadiness: steadiness(it.Rating, stretch), Arrival: s.arrival(it, stretch)}
}

// Billing returns the name that an offer goes by: its guest's, or the cut's title.
func (o Offer) Billing() string { return cmp.Or(o.Title, o.Item.GuestName) }

// rank puts the steadiest first, and of equals the latest. Whether a phone is
// here plays no part, so that a list does not shuffle under a broadcaster's hand.
func rank(offers []Offer) []Offer {
	slices.SortFunc(offers, func(a, b Offer) int {
		return cmp.Or(cmp.Compare(b.Steadiness, a.Steadiness), b.Item.Start.Compare(a.Item.Start), cmp.Compare(a.Item.ID, b.Item.ID))
	})
	return offers
}

// shortlist is how many items, the best as a whole, are ranked by their stretches.
const shortlist = 100

// find returns a shortlist of the showable items that overlap a span of time.
func (s Show) find(ctx context.Context, from, to time.Time, kinds ...media.Kind) (found []media.Item, err error) {
	if err := s.shows.index.Await(ctx); err != nil {
		return nil, err
	}
	q := indexer.Query{Event: s.Event.ID, From: from, To: to, Kinds: kinds, Admit: access.OpenToEvent, Sort: indexer.ByQuality, Limit: shortlist}
	for {
		page, err := s.shows.index.Search(access.Caller{Organiser: true}, q)
		if err != nil {
			return nil, err
		}
		for _, id := range page.IDs {
			if it, ok, err := s.item(ctx, s.shows.catalog, id); err != nil {
				return nil, err
			} else if ok {
				found = append(found, it)
			}
		}
		if q.Cursor = page.Next; q.Cursor == "" || len(found) >= shortlist {
			return found, nil
		}
	}
}

// best ranks what was shot within a time before now, each item by its steadiest stretch.
func (s Show) best(ctx context.Context, last time.Duration) ([]Offer, error) {
	now := time.Now()
	items, err := s.find(ctx, now.Add(-last), now, media.Video, media.Photo)
	offers := make([]Offer, len(items))
	for i, it := range items {
		offers[i] = s.shows.offer(it, steadiest(it))
	}
	return rank(offers), err
}

// spans reports whether a clip is known to have been filming at an instant.
func spans(f media.Facts, at time.Time) bool {
	timed := f.TimeSource != media.TimeUpload && f.TimeSource != media.TimeNameDay
	return timed && !at.Before(f.Start) && !at.After(f.End())
}

// angles ranks the clips that span an instant by their seconds around it. They
// are found anew each time, since a clip is published only when its filming stops.
func (s Show) angles(ctx context.Context, at time.Time) (offers []Offer, err error) {
	items, err := s.find(ctx, at, at, media.Video)
	for _, it := range items {
		if spans(it.Facts, at) {
			offers = append(offers, s.shows.offer(it, around(it, at)))
		}
	}
	return rank(offers), err
}
