package api

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/media"
)

var binary = &huma.Schema{Type: "string", Format: "binary"}

func answer(description, contentType string, schema *huma.Schema) *huma.Response {
	return &huma.Response{Description: description, Content: map[string]*huma.MediaType{contentType: {Schema: schema}}}
}

func (s *server) schema(of any) *huma.Schema {
	return s.spec.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(of), true, "")
}

func contentOp() huma.Operation {
	text := &huma.Schema{Type: "string"}
	o := op("GET", "/items/{id}/content", "getContent", "Get an item's original")
	o.Parameters = []*huma.Param{
		{Name: "Range", In: "header", Schema: text},
		{Name: "via", In: "query", Description: "Never redirect to the phone.", Schema: &huma.Schema{Type: "string", Enum: []any{"hub"}}},
		{Name: "download", In: "query", Description: "Send it as an attachment.", Schema: text},
	}
	o.Responses = map[string]*huma.Response{
		"200": answer("The original", "*/*", binary),
		"206": answer("The range", "*/*", binary),
		"304": {Description: "The client's copy is the same"},
		"307": {Description: "A signed URL on the phone, good for ten minutes", Headers: map[string]*huma.Param{"Location": {Schema: text}}},
		"416": {Description: "The range lies past the end"},
		"503": {Description: "No copy can be reached: the server rack is down, or the phone is away and the hub will fetch the item when it returns", Headers: map[string]*huma.Param{"Retry-After": {Schema: text}}},
	}
	return o
}

func (s *server) content(w http.ResponseWriter, r *http.Request, id string) error {
	return s.library.ServeOriginal(w, r, caller(r.Context()), media.ItemID(id))
}

func thumbnailOp() huma.Operation {
	o := op("GET", "/items/{id}/thumbnail", "getThumbnail", "Get an item's preview")
	o.Responses = map[string]*huma.Response{
		"200": answer("An upright picture of up to 320 pixels a side", "image/jpeg", binary),
		"304": {Description: "The client's copy is the same"},
	}
	return o
}

func (s *server) thumbnail(w http.ResponseWriter, r *http.Request, id string) error {
	return s.library.ServePreview(w, r, caller(r.Context()), media.ItemID(id))
}
