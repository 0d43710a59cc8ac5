package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/media"
)

type newEvent struct {
	Name    string        `json:"name"`
	Zone    string        `json:"zone" doc:"An IANA time zone" example:"Europe/Madrid"`
	Start   *time.Time    `json:"start,omitempty" nullable:"true" doc:"Now, by default"`
	End     *time.Time    `json:"end,omitempty" nullable:"true"`
	Venue   *media.Circle `json:"venue,omitempty" doc:"Agents hold back what was shot outside it. The radius is in metres."`
	Collect media.Collect `json:"collect,omitempty" enum:"wanted,all" doc:"Which originals move to the server rack; wanted, by default"`
}

type event struct {
	ID       media.EventID   `json:"id"`
	Name     string          `json:"name"`
	Zone     string          `json:"zone"`
	Start    time.Time       `json:"start"`
	End      *time.Time      `json:"end"`
	Venue    *media.Circle   `json:"venue,omitempty"`
	Collect  media.Collect   `json:"collect" enum:"wanted,all"`
	Terms    string          `json:"terms"`
	Sections []media.Section `json:"sections" nullable:"false"`
	Plan     *plan           `json:"plan,omitempty"`
	Code     string          `json:"code,omitempty" doc:"For the organiser only"`
	JoinURL  string          `json:"join_url,omitempty" doc:"For the organiser only"`
}

type plan struct {
	media.Point
	Width    float64 `json:"width"`
	Rotation float64 `json:"rotation"`
	URL      string  `json:"url"`
}

func (s *server) showEvent(ctx context.Context, e media.Event) event {
	shown := event{ID: e.ID, Name: e.Name, Zone: e.Zone, Start: e.Start, End: orNull(e.End), Venue: e.Venue, Collect: e.Collect}
	shown.Terms, shown.Sections = e.Terms, append([]media.Section{}, e.Sections...)
	if p := e.Plan; p != nil {
		shown.Plan = &plan{p.Point, p.Width, p.Rotation, prefix + "/events/" + string(e.ID) + "/plan?v=" + p.Picture}
	}
	if invitation, err := s.library.Invitation(ctx, caller(ctx), e.ID); err == nil {
		shown.Code, shown.JoinURL = invitation.Code, invitation.URL
	}
	return shown
}

func (s *server) createEvent(ctx context.Context, in *struct{ Body newEvent }) (*reply[event], error) {
	e := media.Event{Name: in.Body.Name, Zone: in.Body.Zone, Venue: in.Body.Venue, Collect: in.Body.Collect}
	if in.Body.Start != nil {
		e.Start = *in.Body.Start
	}
	if in.Body.End != nil {
		e.End = *in.Body.End
	}
	e, err := s.library.CreateEvent(ctx, caller(ctx), e)
	return respond(ctx, s.showEvent(ctx, e), err)
}

func (s *server) getEvent(ctx context.Context, in *byID[media.EventID]) (*reply[event], error) {
	e, err := s.library.Event(ctx, caller(ctx), in.ID)
	return respond(ctx, s.showEvent(ctx, e), err)
}

type eventList struct {
	Events []event `json:"events" nullable:"false"`
}

func (s *server) listEvents(ctx context.Context, _ *struct{}) (*reply[eventList], error) {
	events, err := s.library.Events(ctx, caller(ctx))
	list := eventList{Events: make([]event, len(events))}
	for i, e := range events {
		list.Events[i] = s.showEvent(ctx, e)
	}
	return respond(ctx, list, err)
}

func qrOp() huma.Operation {
	o := op("GET", "/events/{id}/qr", "getQR", "Get the QR code of an event's join URL (organiser)")
	o.Responses = map[string]*huma.Response{"200": answer("The QR code", "image/svg+xml", binary)}
	return o
}

func (s *server) qr(w http.ResponseWriter, r *http.Request, id string) error {
	invitation, err := s.library.Invitation(r.Context(), caller(r.Context()), media.EventID(id))
	if err != nil {
		return err
	}
	image, err := invitation.QR()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	_, _ = w.Write(image) //nolint:gosec // the image holds only numbers, and no text of a user's
	return nil
}
