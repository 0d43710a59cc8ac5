package api

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type joining struct {
	Code    string  `json:"code"`
	Name    string  `json:"name" doc:"Shown beside the guest's items"`
	Section *string `json:"section,omitempty" doc:"The id in a section's join URL. One that the event lacks is passed over."`
	OffWall *bool   `json:"off_wall,omitempty" doc:"Keeps the guest's items off the big screen"`
}

type joined struct {
	Token   string        `json:"token" doc:"The guest's credential. It is shown only this once."`
	GuestID media.GuestID `json:"guest_id"`
	Event   event         `json:"event"`
}

func (s *server) join(ctx context.Context, in *struct{ Body joining }) (*reply[joined], error) {
	e, err := s.library.EventByCode(ctx, in.Body.Code, originOf(ctx).addr)
	if err != nil {
		return nil, problem(ctx, err)
	}
	guest, token, err := s.library.Join(ctx, access.Caller{}, e, library.Profile{Name: &in.Body.Name, OffWall: in.Body.OffWall, Section: in.Body.Section})
	return respond(ctx, joined{Token: token, GuestID: guest.ID, Event: s.showEvent(ctx, e)}, err)
}
