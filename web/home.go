package web

import (
	"net/http"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

type homePage struct {
	Organiser bool
	Events    []media.Event
	Form      form
	Erasing   int // deleted events that still have files
}

// home asks a stranger for a code, and lists anyone else's events.
func (s site) home(v *visit) error { return s.renderHome(v, http.StatusOK, form{}) }

func (s site) renderHome(v *visit, status int, f form) error {
	if v.stranger() {
		return v.render(status, "welcome", homePage{Form: f})
	}
	events, err := s.lib.Events(v.Context(), v.caller)
	if err != nil {
		return err
	}
	erasing, err := s.lib.Erasing(v.Context(), v.caller)
	if err != nil {
		return err
	}
	return v.render(status, "events", homePage{v.caller.Organiser, events, f, erasing})
}

// enterCode takes a typed code to where its QR code would have led.
func (s site) enterCode(v *visit) error {
	f := form{Values: v.URL.Query()}
	event, err := s.lib.EventByCode(v.Context(), f.Get("code"), mediahttp.Peer(v.Request))
	if err != nil {
		status := v.refuse(&f, err)
		return s.renderHome(v, status, f)
	}
	return v.redirect("/join/" + event.Code)
}
