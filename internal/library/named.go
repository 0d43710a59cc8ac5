package library

import (
	"context"
	"errors"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

const (
	// MaxNamed is the most guests that an item can be shown to by name.
	MaxNamed = 50
	// MaxFound is the most guests that a search by name gives.
	MaxFound = 20
)

// FindGuests returns the other guests of an event who have a text in their name.
// Who has joined an event that is sealed is not for its guests to know.
func (l *Library) FindGuests(ctx context.Context, caller access.Caller, id media.EventID, text string) ([]media.Guest, error) {
	if !caller.Attends(id) {
		return nil, media.NoSuch("event")
	} else if !caller.Browses(id) {
		return nil, media.Errorf(media.ErrForbidden, "guests can be looked up once the organiser has opened the gallery")
	}
	text, err := cleanName(text, MaxGuestName)
	if err != nil {
		return nil, err
	}
	me, _ := caller.GuestIn(id)
	found, err := l.Catalog.GuestsCalled(ctx, id, text, MaxFound+1)
	found = slices.DeleteFunc(found, func(g media.Guest) bool { return g.ID == me.ID })
	return found[:min(len(found), MaxFound)], err
}

// NamedGuests returns those among some ids who attend the caller's event.
func (l *Library) NamedGuests(ctx context.Context, caller access.Caller, id media.EventID, ids []media.GuestID) (guests []media.Guest, err error) {
	if !caller.Attends(id) {
		return nil, media.NoSuch("event")
	}
	// Whoever ticks one too many must be shown them all, to untick one.
	for _, named := range ids[:min(len(ids), MaxNamed+MaxFound)] {
		g, err := l.Catalog.Guest(ctx, named)
		if err != nil && !errors.Is(err, media.ErrNotFound) {
			return nil, err
		} else if g.Event == id && g.Role.Attends() {
			guests = append(guests, g)
		}
	}
	return guests, nil
}

// checkNamed refuses a list that an item of an event cannot be shown to.
func (l *Library) checkNamed(ctx context.Context, caller access.Caller, id media.EventID, ids []media.GuestID) error {
	if len(ids) == 0 || len(ids) > MaxNamed {
		return invalid("named", "choose from 1 to %d guests", MaxNamed)
	}
	guests, err := l.NamedGuests(ctx, caller, id, ids)
	if err == nil && len(guests) < len(ids) {
		return invalid("named", "may hold only guests who are part of this event")
	}
	return err
}
