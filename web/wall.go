package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

// wall is black until its script has asked the API what to show.
func (s site) wall(v *visit) error {
	show, err := s.lib.Show(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Security-Policy", downloadPolicy)
	return v.render(http.StatusOK, "wall", show)
}

// invitedByWall is the entrance for a wall's QR code. It offers no agent, which would need the event's code.
func (s site) invitedByWall(v *visit) (joinPage, error) {
	secret := chi.URLParam(v.Request, "secret")
	event, err := s.lib.EventByWallLink(v.Context(), secret)
	return joinPage{Event: event, Action: "/join/wall/" + secret}, err
}
