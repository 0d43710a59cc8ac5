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
}

// Location returns the event's time zone.
func (e Event) Location() *time.Location {
	loc, err := LoadZone(e.Zone)
	if err != nil {
		return time.UTC // not reached: no event is created with an unknown zone
	}
	return loc
}

// Guest is a person who joined one event.
type Guest struct {
	ID    GuestID
	Event EventID
	Name  string
}
