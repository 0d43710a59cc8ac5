package web

import (
	"cmp"
	"net/http"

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
	var event media.Event
	if err = cmp.Or(readDetails(f, &event), readVenue(f, &event)); err == nil {
		event, err = s.lib.CreateEvent(v.Context(), v.caller, event)
	}
	if err != nil {
		status := v.refuse(&f, err)
		return v.render(status, "create", f)
	}
	return v.redirect(eventPath(event.ID) + "/invitation")
}
