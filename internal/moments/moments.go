// Package moments keeps each event's moments, and the alignment of its clips,
// current as items come and go.
package moments

import (
	"context"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// Finder finds moments. It checks nobody's rights.
type Finder struct{ catalog *catalog.Catalog }

// New returns a Finder.
func New(c *catalog.Catalog) *Finder { return &Finder{c} }

var errNotBuilt = media.Errorf(media.ErrUnsupported, "moments are not found yet")

// Moments returns an event's moments, the earliest first. Their Angles are shared, and must not be changed.
func (f *Finder) Moments(context.Context, media.EventID) ([]media.Moment, error) {
	return nil, errNotBuilt
}

// Moment returns a moment, or the one that it has merged with.
func (f *Finder) Moment(context.Context, media.MomentID) (media.Moment, error) {
	return media.Moment{}, errNotBuilt
}

// Name names a moment.
func (f *Finder) Name(context.Context, media.MomentID, string) (media.Moment, error) {
	return media.Moment{}, errNotBuilt
}

// Angles returns the other angles of an item, as if only the items that visible admits existed.
func (f *Finder) Angles(context.Context, media.Item, func(media.Audience) bool) ([]media.Angle, error) {
	return nil, errNotBuilt
}
