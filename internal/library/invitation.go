package library

import (
	"context"
	"net/url"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// Invitation is what lets someone join an event.
type Invitation struct {
	Code string
	URL  string // for a browser or for the agent
}

// Invitation returns an event's invitation, which only its organisers may hand out.
func (l *Library) Invitation(ctx context.Context, caller access.Caller, id media.EventID) (Invitation, error) {
	e, err := l.Organised(ctx, caller, id)
	if err != nil {
		return Invitation{}, err
	}
	return Invitation{Code: e.Code, URL: phonelink.JoinURL{Base: l.PublicURL, Code: e.Code, Key: l.HubKey}.String()}, nil
}

// To returns the invitation to one of the event's sections.
func (i Invitation) To(section media.Section) Invitation {
	i.URL += "?section=" + url.QueryEscape(section.ID)
	return i
}

// QR returns the URL as a QR code, in SVG so that it prints sharply at any size.
func (i Invitation) QR() ([]byte, error) {
	code, err := NewQR(i.URL)
	return code.SVG(), err
}

// ChangeCode gives an event a new code. The old one admits nobody more, and
// whoever has joined stays, since they are known by their credential.
func (l *Library) ChangeCode(ctx context.Context, caller access.Caller, id media.EventID) (media.Event, error) {
	return l.changeEvent(ctx, caller, id, func(e *media.Event) error {
		e.Code = access.NewCode()
		return nil
	})
}
