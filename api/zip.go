package api

import (
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/media"
)

type selection struct {
	Items []media.ItemID `json:"items" doc:"Up to 1000 ids. Those that the caller may not see are left out." nullable:"false"`
}

func (s *server) zipOp() huma.Operation {
	o := op("POST", "/events/{id}/zip", "getZip", "Download some of an event's items as a zip")
	o.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: s.schema(selection{})}}}
	o.Responses = map[string]*huma.Response{"200": answer("The zip, in which a text file lists what could not be reached", "application/zip", binary)}
	return o
}

func (s *server) zip(w http.ResponseWriter, r *http.Request, id string) error {
	var chosen selection
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 64<<10)).Decode(&chosen); err != nil {
		return media.Errorf(media.ErrInvalid, "the body cannot be read: %w", err)
	}
	return s.library.ServeZip(w, r, caller(r.Context()), media.EventID(id), chosen.Items)
}
