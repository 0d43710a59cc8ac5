package web

import (
	"net/http"
	"strconv"
	"strings"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

var errNotOrganiser = media.Errorf(media.ErrForbidden, "this page is for the organiser")

func (s site) showCreate(v *visit) error {
	if !v.caller.Organiser {
		return errNotOrganiser
	}
	return v.render(http.StatusOK, "create", form{})
}

func (s site) create(v *visit) error {
	if !v.caller.Organiser {
		return errNotOrganiser
	}
	f, err := v.readForm()
	if err != nil {
		return err
	}
	event, err := eventOf(f)
	if err == nil {
		event, err = s.lib.CreateEvent(v.Context(), v.caller, event)
	}
	if err != nil {
		status := v.refuse(&f, err)
		return v.render(status, "create", f)
	}
	return v.redirect(eventPath(event.ID) + "/invitation")
}

// eventOf reads a form's text as an event. The library checks its sense.
func eventOf(f form) (e media.Event, err error) {
	e = media.Event{Name: f.Get("name"), Zone: strings.TrimSpace(f.Get("zone")), Collect: media.Collect(f.Get("collect"))}
	zone, err := media.LoadZone(e.Zone)
	if err != nil {
		return e, err
	}
	if e.Start, err = library.ParseTime("start", f.Get("start"), zone); err != nil {
		return e, err
	}
	if e.End, err = library.ParseTime("end", f.Get("end"), zone); err != nil {
		return e, err
	}
	e.Venue, err = venueOf(f)
	return e, err
}

// venueOf returns nil if the form names no venue.
func venueOf(f form) (*media.Circle, error) {
	names := [...]string{"lat", "lon", "radius"}
	if f.Get("lat")+f.Get("lon")+f.Get("radius") == "" {
		return nil, nil
	}
	var n [len(names)]float64
	for i, name := range names {
		var err error
		if n[i], err = strconv.ParseFloat(f.Get(name), 64); err != nil {
			return nil, media.Errorf(media.ErrInvalid, "%s: a venue needs a latitude, a longitude and a radius, each a number", name)
		}
	}
	return &media.Circle{Point: media.Point{Lat: n[0], Lon: n[1]}, Radius: n[2]}, nil
}
