package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

func (s *server) registerOrganiser() {
	huma.Register(s.spec, op("GET", "/events/{id}/review", "getQueue", "List waiting, reported or hidden items (organiser)"), s.queue)
	huma.Register(s.spec, op("POST", "/events/{id}/review", "review", "Approve or hide items, or undo that (organiser)"), s.review)
	huma.Register(s.spec, op("POST", "/events/{id}/reveal", "reveal", "End upload-only now (organiser)"), s.reveal)
	huma.Register(s.spec, op("GET", "/events/{id}/roster", "getRoster", "List the guests (organiser)"), s.roster)
	huma.Register(s.spec, op("PATCH", "/events/{id}/roster/{guest}", "setRole",
		"Block a guest or, with an empty role, unblock them or take their role away (organiser)"), s.setRole)
	huma.Register(s.spec, created(op("POST", "/events/{id}/invitations", "inviteToRole", "Invite a co-organiser or a broadcaster (organiser)")), s.inviteToRole)
	huma.Register(s.spec, op("GET", "/events/{id}/invitations", "listInvitations", "List the open invitations (organiser)"), s.roleLinks)
	huma.Register(s.spec, op("DELETE", "/events/{id}/invitations/{invitation}", "withdrawInvitation", "Withdraw an invitation (organiser)"), s.withdrawRoleLink)
	huma.Register(s.spec, op("POST", "/invitations/accept", "acceptInvitation", "Use up an invitation"), s.acceptRole)
	huma.Register(s.spec, op("GET", "/events/{id}/dashboard", "getDashboard", "Get the event's figures (organiser)"), s.dashboard)
	huma.Register(s.spec, op("GET", "/events/{id}/collection", "getCollection", "Get what is missing, by guest (organiser)"), s.collection)
	huma.Register(s.spec, op("POST", "/events/{id}/collection", "collect", "Want all that is left on phones (organiser)"), s.collect)
	huma.Register(s.spec, op("GET", "/events/{id}/collection/{guest}", "getMissing", "List a guest's missing items (organiser)"), s.missing)
	s.stream(exportOp(), s.export)
	huma.Register(s.spec, op("DELETE", "/events/{id}", "deleteEvent", "Delete an event for good (the hub's organiser)"), s.deleteEvent)
}

type rackState struct {
	Used         int64    `json:"used" doc:"Bytes of its disks, by anyone"`
	Free         int64    `json:"free"`
	Replicas     int      `json:"replicas" doc:"How many times over a file takes up its size; 0 if the rack has never been measured"`
	Rate         *float64 `json:"rate" doc:"Bytes a second by which free fell in the last 15 minutes; null in the hub's first minute"`
	FullIn       *float64 `json:"full_in" doc:"Seconds at that rate; null if over 30 days"`
	Fits         bool     `json:"fits" doc:"Whether all that is only on phones would fit"`
	Down         *string  `json:"down" doc:"Why it cannot be reached"`
	Spooled      int      `json:"spooled" doc:"Writes and removals that wait on the hub's own disk"`
	SpooledBytes int64    `json:"spooled_bytes"`
}

type dashboard struct {
	Guests       int             `json:"guests"`
	Phones       int             `json:"phones"`
	PhonesHere   int             `json:"phones_here"`
	All          media.Amount    `json:"all"`
	OnlyOnPhones media.Amount    `json:"only_on_phones" doc:"Its bytes are the airtime saved"`
	Away         media.Amount    `json:"away" doc:"The part of that whose phones are not here"`
	Backlog      library.Backlog `json:"backlog"`
	Rack         rackState       `json:"rack"`
}

func (s *server) dashboard(ctx context.Context, in *byID[media.EventID]) (*reply[dashboard], error) {
	d, err := s.library.Dashboard(ctx, caller(ctx), in.ID)
	r := d.Rack
	rack := rackState{Used: r.Used, Free: r.Free, Replicas: r.Replicas, Fits: r.Fits(d.OnPhones.Bytes), Spooled: r.Spooled, SpooledBytes: r.SpooledBytes}
	if r.Span > 0 {
		rack.Rate = &r.Rate
	}
	if left, known := r.FullIn(); known {
		rack.FullIn = new(left.Seconds())
	}
	if r.Down != nil {
		rack.Down = new(r.Down.Error())
	}
	return respond(ctx, dashboard{d.Guests, d.Phones, d.PhonesHere, d.All, d.OnPhones, d.Away, d.Backlog, rack}, err)
}
