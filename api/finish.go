package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/media"
)

type collection struct {
	Collected media.Amount `json:"collected" doc:"Private and hidden items are in none of these amounts"`
	Missing   media.Amount `json:"missing"`
	Away      media.Amount `json:"away" doc:"What is missing and on phones that are not here"`
	Unasked   media.Amount `json:"unasked" doc:"What is missing and not yet wanted"`
	From      roster       `json:"missing_from"`
}

func (s *server) collection(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Page int           `query:"page" minimum:"1" default:"1"`
},
) (*reply[collection], error) {
	c, err := s.library.Collection(ctx, caller(ctx), in.ID, in.Page)
	return respond(ctx, collection{c.Collected, c.Missing, c.Away, c.Unasked, showRoster(c.Roster)}, err)
}

func (s *server) collect(ctx context.Context, in *byID[media.EventID]) (*struct{}, error) {
	return done(ctx, s.library.Collect(ctx, caller(ctx), in.ID))
}

type missingItems struct {
	Items []item `json:"items" nullable:"false" doc:"The first 200"`
}

func (s *server) missing(ctx context.Context, in *struct {
	ID    media.EventID `path:"id"`
	Guest media.GuestID `path:"guest"`
},
) (*reply[missingItems], error) {
	items, err := s.library.Missing(ctx, caller(ctx), in.ID, in.Guest)
	return respond(ctx, missingItems{showEach(items, showBrief)}, err)
}

func exportOp() huma.Operation {
	o := op("GET", "/events/{id}/export", "export", "Download the whole event as a zip (organiser)")
	o.Parameters = []*huma.Param{
		{Name: "by", In: "query", Description: "The folders", Schema: &huma.Schema{Type: "string", Enum: []any{"guest", "time"}}},
		{Name: "hidden", In: "query", Description: "Set hidden items apart, and do not leave them out", Schema: &huma.Schema{Type: "boolean"}},
	}
	o.Responses = map[string]*huma.Response{"200": answer("The zip, whose last file, manifest.json, says whether it is complete", "application/zip", binary)}
	return o
}

func (s *server) export(w http.ResponseWriter, r *http.Request, id string) error {
	return s.library.ServeExport(w, r, caller(r.Context()), media.EventID(id), r.URL.Query())
}

func (s *server) deleteEvent(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Name string        `query:"name" doc:"The event's, as confirmation"`
},
) (*struct{}, error) {
	return done(ctx, s.library.DeleteEvent(ctx, caller(ctx), in.ID, in.Name))
}
