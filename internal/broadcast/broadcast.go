// Package broadcast gets an event's items on to its wall: it finds the best
// ones and the angles of a mark, has the seconds that matter trimmed, keeps the
// queue of cues, and logs what aired.
//
// The hub decides what is on air, and a wall only follows. All that must
// outlast a restart is in the catalog.
package broadcast

import (
	"context"
	"errors"
	"sync"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/cuts"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/studio"
	"hyraxtube/internal/transfer"
)

// Shows holds the show of every event. While Run runs, it fetches what they need.
type Shows struct {
	catalog   *catalog.Catalog
	index     *indexer.Index
	fleet     *fleet.Fleet
	transfers *transfer.Transfers
	studio    *studio.Studio

	mu    sync.Mutex                  // guards walls
	walls map[media.EventID]time.Time // when a wall last asked what to show
}

// New returns the shows of the events in a catalog.
func New(c *catalog.Catalog, index *indexer.Index, f *fleet.Fleet, t *transfer.Transfers, s *studio.Studio) *Shows {
	return &Shows{catalog: c, index: index, fleet: f, transfers: t, studio: s, walls: map[media.EventID]time.Time{}}
}

// Show is one event's desk and wall. Whoever has it may use both.
type Show struct {
	Event media.Event
	shows *Shows
}

// Of returns an event's show.
func (s *Shows) Of(event media.Event) Show { return Show{event, s} }

// showable decides what may be listed at the desk, cued or shown. It does not
// depend on who asks, since the whole crowd sees the wall.
func showable(it media.Item, owner media.Guest) bool {
	pictured := it.Kind == media.Photo || it.Kind == media.Video && it.Duration > 0
	return pictured && access.OpenToWall(it, owner)
}

// records is the catalog, from outside a write or within one.
type records interface {
	cuts.Records
	Event(context.Context, media.EventID) (media.Event, error)
	Item(context.Context, media.ItemID) (media.Item, error)
	Cut(context.Context, media.EventID, media.CutID) (media.Cut, error)
	OpenCues(context.Context, media.EventID) ([]media.Cue, error)
	Blackout(context.Context, media.EventID) (bool, error)
}

// item returns one of the event's items if it is showable.
func (s Show) item(ctx context.Context, r records, id media.ItemID) (it media.Item, ok bool, err error) {
	var owner media.Guest
	if it, err = r.Item(ctx, id); err == nil {
		owner, err = r.Guest(ctx, it.Owner)
	}
	switch {
	case errors.Is(err, media.ErrNotFound):
		return media.Item{}, false, nil
	case err != nil || it.Event != s.Event.ID || !showable(it, owner):
		return media.Item{}, false, err
	}
	return it, true, nil
}

var errNotShowable = media.Errorf(media.ErrNotFound, "item: there is no such photo or video that may go on the wall")

// stretchOf is item for one that a broadcaster names, with a stretch to check.
func (s Show) stretchOf(ctx context.Context, r records, id media.ItemID, asked media.Stretch) (media.Item, media.Stretch, error) {
	it, ok, err := s.item(ctx, r, id)
	if err != nil {
		return it, asked, err
	} else if !ok {
		return it, asked, errNotShowable
	}
	stretch, err := checkStretch(it, asked)
	return it, stretch, err
}

// Excerpt returns a stretch of an item as the wall plays it, or fails as studio.Open does.
func (s Show) Excerpt(ctx context.Context, by access.Key, id media.ItemID, asked media.Stretch) (*studio.Rendition, error) {
	it, stretch, err := s.stretchOf(ctx, s.shows.catalog, id, asked)
	if err != nil {
		return nil, err
	}
	return s.shows.studio.Excerpt(ctx, by, it, stretch.In, stretch.Out)
}
