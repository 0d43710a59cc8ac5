package media

import "time"

// Collect says which originals an event moves to the server rack.
type Collect string

// The ways to collect.
const (
	CollectWanted Collect = "wanted"
	CollectAll    Collect = "all"
)

// Event is one gathering.
type Event struct {
	ID      EventID   `json:"id"`
	Name    string    `json:"name"`
	Zone    string    `json:"zone"` // an IANA name
	Start   time.Time `json:"start"`
	End     time.Time `json:"end,omitzero"` // zero while open-ended
	Venue   *Circle   `json:"venue,omitempty"`
	Collect Collect   `json:"collect"`
	Code    string    `json:"-"` // admits a guest, so it is only ever shown on purpose

	// UploadOnly shows guests only their own items, until Reveal if that is set.
	UploadOnly bool      `json:"-"`
	Reveal     time.Time `json:"-"`
	Settings   `json:"-"`
}

// Settings are the organisers' choices that phones need not know. Their JSON is stored data.
type Settings struct {
	// Terms are shown to whoever joins.
	Terms string `json:"terms,omitempty"`
	// KeepUntil is when the event is deleted; zero for when an organiser says.
	KeepUntil time.Time `json:"keep_until,omitzero"`
	// Reviewed holds each new item back until an organiser approves it.
	Reviewed bool `json:"reviewed,omitempty"`
	// AutoWall lets items reach the wall without being cued.
	AutoWall bool      `json:"auto_wall,omitempty"`
	Sections []Section `json:"sections,omitempty"`
	Plan     *Plan     `json:"plan,omitempty"`
}

// Plan is where the organiser's picture of the venue lies.
type Plan struct {
	Point            // of its middle
	Width    float64 `json:"width"`    // in metres
	Rotation float64 `json:"rotation"` // in degrees clockwise
	// Picture changes whenever the picture does.
	Picture string `json:"picture"`
}

// Section is a named part of a venue, with a QR card of its own.
type Section struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Circle
}

// Location returns the event's time zone.
func (e Event) Location() *time.Location {
	loc, err := LoadZone(e.Zone)
	if err != nil {
		return time.UTC // not reached: no event is created with an unknown zone
	}
	return loc
}

// Sealed reports whether guests see only their own items at a time.
func (e Event) Sealed(now time.Time) bool {
	return e.UploadOnly && (e.Reveal.IsZero() || now.Before(e.Reveal))
}

// FillsWall reports whether items reach the wall without being cued at a time.
// What guests may not yet see, the wall does not show by itself.
func (e Event) FillsWall(now time.Time) bool { return e.AutoWall && !e.Sealed(now) }

// Outside reports whether a place is known to be outside the venue.
func (e Event) Outside(p *Point) bool { return p != nil && e.Venue != nil && !e.Venue.Contains(*p) }

// SameVenue reports whether two events have the same venue, or both none.
func (e Event) SameVenue(other Event) bool {
	return e.Venue == other.Venue || e.Venue != nil && other.Venue != nil && *e.Venue == *other.Venue
}
