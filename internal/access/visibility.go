// Package access knows who is calling, and decides what they may see.
package access

import "hyraxtube/internal/media"

// Caller is whoever holds one credential. The zero Caller is a stranger.
type Caller struct {
	// Key is the same for every request made with the credential. It is no secret.
	Key Key
	// Organiser means the hub's own, who organises every event.
	Organiser bool
	// Guests holds the caller's guest in each event that they have joined.
	Guests []media.Guest
	// Granted is the audience of the item whose share link the caller holds.
	Granted media.Audience
}

// GuestIn returns the guest that the caller is in an event.
func (c Caller) GuestIn(event media.EventID) (media.Guest, bool) {
	for _, g := range c.Guests {
		if g.Event == event && g.Role.Attends() {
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

// Organises reports whether the caller may run and moderate an event.
func (c Caller) Organises(event media.EventID) bool {
	g, _ := c.GuestIn(event)
	return c.Organiser || g.Role == media.CoOrganiser
}

// Broadcasts reports whether the caller may use an event's desk and wall.
func (c Caller) Broadcasts(event media.EventID) bool {
	g, _ := c.GuestIn(event)
	return c.Organises(event) || g.Role == media.Broadcaster
}

// Browses reports whether the caller may see more of an event than their own items.
func (c Caller) Browses(event media.EventID) bool {
	g, joined := c.GuestIn(event)
	return joined && !g.Sealed || c.Broadcasts(event)
}

// Owns reports whether an item is the caller's.
func (c Caller) Owns(a media.Audience) bool {
	g, joined := c.GuestIn(a.Event)
	return joined && g.ID == a.Owner
}

// CanSee decides who may see an item, for every path that shows one or counts
// it. Organisers see whatever another guest could, and a private item not at all.
func (c Caller) CanSee(a media.Audience) bool {
	g, _ := c.GuestIn(a.Event)
	switch {
	case c.Owns(a), c.Granted == a && a.Event != "":
		return true
	case a.Visibility == media.Private || !c.Browses(a.Event):
		return false
	case c.Organises(a.Event):
		return true
	}
	return OpenToEvent(a) || !a.Review.Withheld() && a.Visibility == media.VisibleToNamed && a.Named.Has(g.ID)
}

// CanPlace reports whether a caller who can see an item may also know where it
// was shot, and so may have its original, which says.
func (c Caller) CanPlace(it media.Item) bool { return !it.PlaceHidden || c.Owns(it.Audience) }

// OpenToEvent reports whether CanSee is true for all who browse the event, so
// that an index need not ask about such an item for each of them.
func OpenToEvent(a media.Audience) bool {
	return a.Visibility == media.VisibleToEvent && !a.Review.Withheld()
}

// OpenToWall reports whether an item may be put before the whole crowd, by
// itself or in a cut. It does not depend on who asks.
func OpenToWall(it media.Item, owner media.Guest) bool {
	return it.Listed() && OpenToEvent(it.Audience) && owner.Role.Attends() && !owner.OffWall
}
