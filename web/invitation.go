package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type invitationPage struct {
	library.Invitation
	Event media.Event
	Hub   string // where to type the code
}

// invitation shows the card that the organiser prints.
func (s site) invitation(v *visit) error {
	invitation, err := s.lib.Invitation(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "invitation", invitationPage{invitation, event, s.lib.PublicURL})
}

// CodeGroups returns the code in fours, which are easier to type.
func (p invitationPage) CodeGroups() (groups []string) {
	for group := range slices.Chunk([]byte(p.Code), 4) {
		groups = append(groups, string(group))
	}
	return groups
}

// Loopback reports whether the card would work only on the hub's own computer.
func (p invitationPage) Loopback() bool {
	u, err := url.Parse(p.Hub)
	if err != nil {
		return false
	}
	addr, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
	return addr.IsLoopback() || u.Hostname() == "localhost"
}
