package api

import (
	"context"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type member struct {
	ID         media.GuestID `json:"id"`
	Name       string        `json:"name"`
	Role       media.Role    `json:"role" doc:"organiser, broadcaster, blocked, or empty"`
	Organiser  bool          `json:"hub_organiser"`
	Items      int           `json:"items" doc:"Other than private ones"`
	Phones     int           `json:"phones"`
	PhonesHere int           `json:"phones_here"`
	Missing    media.Amount  `json:"missing" doc:"What only their phones hold, other than private and hidden items"`
}

type roster struct {
	Guests []member `json:"guests" nullable:"false" doc:"50 to a page"`
	Total  int      `json:"total"`
}

func showRoster(r library.Roster) roster {
	return roster{showEach(r.Members, func(m library.Member) member {
		return member{m.ID, m.Name, m.Role, m.Organiser, m.Items, m.Phones, m.PhonesHere, m.Missing}
	}), r.Total}
}

func (s *server) roster(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Text string        `query:"q" doc:"Part of a name"`
	Page int           `query:"page" minimum:"1" default:"1"`
},
) (*reply[roster], error) {
	r, err := s.library.Roster(ctx, caller(ctx), in.ID, in.Text, in.Page)
	return respond(ctx, showRoster(r), err)
}

type roleChoice struct {
	Role media.Role `json:"role"`
}

func (s *server) setRole(ctx context.Context, in *struct {
	ID    media.EventID `path:"id"`
	Guest media.GuestID `path:"guest"`
	Body  roleChoice
},
) (*struct{}, error) {
	_, err := s.library.SetRole(ctx, caller(ctx), in.ID, in.Guest, in.Body.Role)
	return done(ctx, err)
}

func (s *server) inviteToRole(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Body roleChoice
},
) (*reply[library.RoleLink], error) {
	link, err := s.library.InviteToRole(ctx, caller(ctx), in.ID, in.Body.Role)
	return respond(ctx, link, err)
}

type roleLinkList struct {
	Invitations []library.RoleLink `json:"invitations" nullable:"false"`
}

func (s *server) roleLinks(ctx context.Context, in *byID[media.EventID]) (*reply[roleLinkList], error) {
	links, err := s.library.RoleLinks(ctx, caller(ctx), in.ID)
	return respond(ctx, roleLinkList{append([]library.RoleLink{}, links...)}, err)
}

func (s *server) withdrawRoleLink(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Link string        `path:"invitation"`
},
) (*struct{}, error) {
	return done(ctx, s.library.WithdrawRoleLink(ctx, caller(ctx), in.ID, in.Link))
}

type acceptance struct {
	Secret string `json:"secret" doc:"The last part of the invitation's URL"`
	Name   string `json:"name,omitempty" doc:"Needed unless the caller is a guest of the event"`
}

type appointment struct {
	Event media.EventID `json:"event"`
	Role  media.Role    `json:"role"`
}

func (s *server) acceptRole(ctx context.Context, in *struct{ Body acceptance }) (*reply[appointment], error) {
	g, _, err := s.library.AcceptRole(ctx, caller(ctx), in.Body.Secret, library.Profile{Name: &in.Body.Name})
	return respond(ctx, appointment{g.Event, g.Role}, err)
}
