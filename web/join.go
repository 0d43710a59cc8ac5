package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/phonelink"
)

type joinPage struct {
	Event media.Event
	URL   phonelink.JoinURL
	Form  form
}

// invited returns the join page for the code in a visit's path.
func (s site) invited(v *visit) (joinPage, error) {
	event, err := s.lib.EventByCode(v.Context(), chi.URLParam(v.Request, "code"), mediahttp.Peer(v.Request))
	// The page offers this URL for pasting into a shell, so none of it is
	// taken from the request.
	return joinPage{Event: event, URL: phonelink.JoinURL{Base: s.lib.PublicURL, Code: event.Code, Key: s.lib.HubKey}}, err
}

// showJoin asks for a name, unless the caller has already given one.
func (s site) showJoin(v *visit) error {
	page, err := s.invited(v)
	if err != nil {
		return err
	}
	if _, joined := v.caller.GuestIn(page.Event.ID); joined {
		return v.redirect(eventPath(page.Event.ID))
	}
	return v.render(http.StatusOK, "join", page)
}

func (s site) join(v *visit) error {
	page, err := s.invited(v)
	if err != nil {
		return err
	}
	if page.Form, err = v.readForm(); err != nil {
		return err
	}
	_, credential, err := s.lib.Join(v.Context(), v.caller, page.Event, page.Form.Get("name"))
	if err != nil {
		status := v.refuse(&page.Form, err)
		return v.render(status, "join", page)
	}
	if credential != "" {
		if err := s.remember(v, credential); err != nil {
			return err
		}
	}
	return v.redirect(eventPath(page.Event.ID))
}
