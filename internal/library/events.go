package library

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

const maxVenueRadius = 100_000 // metres

// CreateEvent gives an event an id and a code, and records it. It starts now
// and collects what is wanted, unless it says otherwise.
func (l *Library) CreateEvent(ctx context.Context, caller access.Caller, e media.Event) (media.Event, error) {
	if !caller.Organiser {
		return media.Event{}, media.Errorf(media.ErrForbidden, "only the organiser can create an event")
	}
	e, err := completeEvent(e, time.Now())
	if err != nil {
		return media.Event{}, err
	}
	e.ID, e.Code = media.NewID[media.EventID](), access.NewCode()
	return e, l.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.SaveEvent(ctx, e) })
}

func completeEvent(e media.Event, now time.Time) (_ media.Event, err error) {
	if e.Name, err = cleanName(e.Name, MaxEventName); err != nil {
		return e, err
	}
	if _, err := media.LoadZone(e.Zone); err != nil {
		return e, err
	}
	if e.Start.IsZero() {
		// Cameras stamp whole seconds, and a shot from this one counts.
		e.Start = now.Truncate(time.Second)
	}
	e.Start, e.End = e.Start.UTC().Truncate(time.Millisecond), e.End.UTC().Truncate(time.Millisecond)
	e.Collect = cmp.Or(e.Collect, media.CollectWanted)
	switch {
	case e.Start.Year() < 1 || e.Start.Year() > 9998:
		return e, invalid("start", "is out of range")
	case e.End.Year() > 9999:
		return e, invalid("end", "is out of range")
	case !e.End.IsZero() && !e.End.After(e.Start):
		return e, invalid("end", "must be after the start")
	case e.Collect != media.CollectWanted && e.Collect != media.CollectAll:
		return e, invalid("collect", "must be wanted or all")
	case e.Venue != nil && !e.Venue.Valid():
		return e, invalid("venue", "needs a latitude from -90 to 90 and a longitude from -180 to 180")
	case e.Venue != nil && !(e.Venue.Radius > 0 && e.Venue.Radius <= maxVenueRadius):
		return e, invalid("venue", "needs a radius above 0 and up to %d metres", maxVenueRadius)
	}
	return e, nil
}

// Event returns an event that the caller attends.
func (l *Library) Event(ctx context.Context, caller access.Caller, id media.EventID) (media.Event, error) {
	if !caller.Attends(id) {
		return media.Event{}, media.NoSuch("event")
	}
	return l.Catalog.Event(ctx, id)
}

// Organised returns an event that the caller organises.
func (l *Library) Organised(ctx context.Context, caller access.Caller, id media.EventID) (media.Event, error) {
	if caller.Attends(id) && !caller.Organises(id) {
		return media.Event{}, media.Errorf(media.ErrForbidden, "only an organiser of the event can do this")
	}
	return l.Event(ctx, caller, id)
}

// changeEvent changes an event that the caller organises.
func (l *Library) changeEvent(ctx context.Context, caller access.Caller, id media.EventID, change func(*media.Event) error) (e media.Event, err error) {
	if _, err := l.Organised(ctx, caller, id); err != nil {
		return e, err
	}
	err = l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		if e, err = tx.Event(ctx, id); err != nil {
			return err
		}
		if err := change(&e); err != nil {
			return err
		}
		return tx.SaveEvent(ctx, e)
	})
	return e, err
}

// Events returns the events that the caller attends, the latest first.
func (l *Library) Events(ctx context.Context, caller access.Caller) ([]media.Event, error) {
	events, err := l.Catalog.Events(ctx)
	return slices.DeleteFunc(events, func(e media.Event) bool { return !caller.Attends(e.ID) }), err
}
