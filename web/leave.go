package web

import (
	"net/http"

	"hyraxtube/internal/media"
)

// showLeave says what leaving would erase.
func (s site) showLeave(v *visit) error {
	if _, err := s.lib.Me(v.caller, v.eventID()); err != nil {
		return err
	}
	page, err := s.minePage(v)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "mine-leave", page)
}

func (s site) leave(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	} else if !f.Has("sure") {
		return media.Errorf(media.ErrInvalid, "nothing was erased, because the box to confirm it was not ticked")
	}
	if err := s.lib.Leave(v.Context(), v.caller, v.eventID()); err != nil {
		return err
	}
	return v.redirect("/left")
}

func (site) left(v *visit) error { return v.render(http.StatusOK, "left", nil) }
