// Package access knows who is calling, and decides what they may see.
package access

import "hyraxtube/internal/media"

// Caller is whoever holds one credential. The zero Caller is a stranger.
type Caller struct {
	// Key is the same for every request made with the credential. It is no secret.
	Key       Key
	Organiser bool
	// Guests holds the caller's guest in each event that they have joined.
	Guests []media.Guest
}

// GuestIn returns the guest that the caller is in an event.
func (c Caller) GuestIn(event media.EventID) (media.Guest, bool) {
	for _, g := range c.Guests {
		if g.Event == event {
			return g, true
		}
	}
	return media.Guest{}, false
}

// Attends reports whether the caller may know of an event.
func (c Caller) Attends(event media.EventID) bool {
	_, joined := c.GuestIn(event)
	return joined || c.Organiser
}

// Owns reports whether an item is the caller's.
func (c Caller) Owns(a media.Audience) bool {
	g, joined := c.GuestIn(a.Event)
	return joined && g.ID == a.Owner
}

// CanSee decides who may see an item, for every path that shows one or counts
// it. A private item is hidden from the organiser too.
func (c Caller) CanSee(a media.Audience) bool {
	return c.Attends(a.Event) && (OpenToEvent(a) || c.Owns(a))
}

// OpenToEvent reports whether CanSee is true for all who attend the event, so
// that an index need not ask about such an item for each of them.
func OpenToEvent(a media.Audience) bool { return a.Visibility == media.VisibleToEvent }
