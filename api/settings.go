package api

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/media"
)

func (s *server) registerSettings() {
	huma.Register(s.spec, op("PATCH", "/events/{id}", "editEvent", "Change an event (organiser)"), s.editEvent)
	huma.Register(s.spec, op("POST", "/events/{id}/code", "changeCode", "Give an event a new code, signing nobody out (organiser)"), s.changeCode)
	s.stream(getPlanOp(), s.getPlan)
	s.stream(s.putPlanOp(), s.putPlan)
	huma.Register(s.spec, op("DELETE", "/events/{id}/plan", "removePlan", "Remove an event's plan (organiser)"), s.removePlan)
}

// Settings are what creating and changing an event both take. The type is
// exported because huma does not look inside an embedded one that is not.
type Settings struct {
	Start      *time.Time              `json:"start,omitempty" nullable:"true" doc:"For a new event, now by default"`
	End        clearable[time.Time]    `json:"end,omitzero"`
	Venue      clearable[media.Circle] `json:"venue,omitzero" doc:"Agents hold back what was shot outside it, and the place of an upload from outside it is hidden. The radius is in metres."`
	Collect    *media.Collect          `json:"collect,omitempty" enum:"wanted,all" doc:"Which originals move to the server rack; wanted, by default"`
	Terms      clearable[string]       `json:"terms,omitzero" doc:"Shown to whoever joins"`
	KeepUntil  clearable[time.Time]    `json:"keep_until,omitzero" doc:"When the hub deletes the event and everything in it"`
	Reviewed   *bool                   `json:"reviewed,omitempty" doc:"Hold each new item back until an organiser approves it"`
	UploadOnly *bool                   `json:"upload_only,omitempty" doc:"Show guests only their own items"`
	Reveal     clearable[time.Time]    `json:"reveal,omitzero" doc:"When an upload-only event shows guests everything"`
	AutoWall   *bool                   `json:"auto_wall,omitempty" doc:"Let items reach the wall without being cued"`
	Sections   clearable[[]newSection] `json:"sections,omitzero" doc:"All of them: one that is left out is removed"`
}

type newSection struct {
	ID   string `json:"id,omitempty" doc:"Made up if absent. Printed cards hold it, so send back the one that a section has."`
	Name string `json:"name"`
	media.Circle
}

func (in Settings) applyTo(e *media.Event) {
	assign(&e.Start, in.Start)
	assign(&e.End, in.End.orZero())
	assign(&e.Collect, in.Collect)
	assign(&e.Terms, in.Terms.orZero())
	assign(&e.KeepUntil, in.KeepUntil.orZero())
	assign(&e.Reviewed, in.Reviewed)
	assign(&e.UploadOnly, in.UploadOnly)
	assign(&e.Reveal, in.Reveal.orZero())
	assign(&e.AutoWall, in.AutoWall)
	if in.Venue.sent {
		e.Venue = in.Venue.value
	}
	if sections := in.Sections.orZero(); sections != nil {
		e.Sections = nil
		for _, section := range *sections {
			e.Sections = append(e.Sections, media.Section(section))
		}
	}
}

type newEvent struct {
	Name string `json:"name"`
	Zone string `json:"zone" doc:"An IANA time zone" example:"Europe/Madrid"`
	Settings
}

func (s *server) createEvent(ctx context.Context, in *struct{ Body newEvent }) (*reply[event], error) {
	e := media.Event{Name: in.Body.Name, Zone: in.Body.Zone}
	in.Body.applyTo(&e)
	e, err := s.library.CreateEvent(ctx, caller(ctx), e)
	return respond(ctx, s.showEvent(ctx, e), err)
}

type eventEdit struct {
	Name *string     `json:"name,omitempty"`
	Zone *string     `json:"zone,omitempty" doc:"An IANA time zone. The event's times stay the same instants."`
	Plan *planLaying `json:"plan,omitempty" doc:"Where the picture that was uploaded lies"`
	Settings
}

func (s *server) editEvent(ctx context.Context, in *struct {
	ID   media.EventID `path:"id"`
	Body eventEdit
},
) (*reply[event], error) {
	e, err := s.library.EditEvent(ctx, caller(ctx), in.ID, func(e *media.Event) error {
		assign(&e.Name, in.Body.Name)
		assign(&e.Zone, in.Body.Zone)
		if p := in.Body.Plan; p != nil {
			e.Plan = &media.Plan{Point: p.Point, Width: p.Width, Rotation: p.Rotation}
		}
		in.Body.applyTo(e)
		return nil
	})
	return respond(ctx, s.showEvent(ctx, e), err)
}

func assign[T any](setting, sent *T) {
	if sent != nil {
		*setting = *sent
	}
}

// clearable is a field that null clears, and that is left as it is if absent.
type clearable[T any] struct {
	sent  bool
	value *T
}

func (c *clearable[T]) UnmarshalJSON(data []byte) error {
	c.sent = true
	return json.Unmarshal(data, &c.value)
}

// Schema implements huma.SchemaProvider.
func (clearable[T]) Schema(r huma.Registry) *huma.Schema {
	schema := huma.SchemaFromType(r, reflect.TypeFor[T]())
	schema.Nullable = true
	return schema
}

// orZero returns nil if the field was absent, and the zero value for null.
func (c clearable[T]) orZero() *T {
	if c.sent && c.value == nil {
		return new(T)
	}
	return c.value
}
