package api

import (
	"context"
	"net/url"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

func searchOp() huma.Operation {
	return withParameters(op("GET", "/events/{id}/items", "search", "Search an event's items"), library.Parameters)
}

func placesOp() huma.Operation {
	return withParameters(op("GET", "/events/{id}/places", "searchPlaces", "Get where a page of a search's items were shot"), library.Parameters)
}

func withParameters(o huma.Operation, parameters []library.Parameter) huma.Operation {
	for _, p := range parameters {
		o.Parameters = append(o.Parameters, &huma.Param{Name: p.Name, In: "query", Description: p.Meaning, Schema: &huma.Schema{Type: p.Type}})
	}
	return o
}

// queryInput is the input of a search that starts from an event or an item.
type queryInput[T media.EventID | media.ItemID] struct {
	ID    T `path:"id"`
	query string
}

// Resolve keeps the query whole, for the library to read as it does for pages.
func (in *queryInput[T]) Resolve(ctx huma.Context) []error {
	in.query = ctx.URL().RawQuery
	return nil
}

func (in *queryInput[T]) params() (url.Values, error) {
	params, err := url.ParseQuery(in.query)
	if err != nil { // a filter that was dropped in silence would give a wrong answer
		return nil, media.Errorf(media.ErrInvalid, "the query %.200q is not encoded properly: %w", in.query, err)
	}
	return params, nil
}

type results struct {
	Items     []item     `json:"items" nullable:"false"`
	Total     *int       `json:"total,omitempty" doc:"The matches on all pages; absent only with total=false"`
	Next      *string    `json:"next" doc:"The cursor of the next page; null on the last"`
	Histogram *histogram `json:"histogram,omitempty" doc:"All the matches, counted by when they start; absent if there are none"`
}

type histogram struct {
	Start  time.Time `json:"start" doc:"Of the first bin"`
	Step   float64   `json:"step" doc:"The seconds in each bin"`
	Counts []int     `json:"counts" nullable:"false"`
}

func (s *server) search(ctx context.Context, in *queryInput[media.EventID]) (*reply[results], error) {
	params, err := in.params()
	if err != nil {
		return nil, problem(ctx, err)
	}
	found, err := s.library.Search(ctx, caller(ctx), in.ID, params)
	page := results{Items: showFound(found, showBrief), Next: orNull(found.Next)}
	if !found.Uncounted {
		page.Total = &found.Total
	}
	if h := found.Histogram; len(h.Counts) > 0 {
		page.Histogram = &histogram{Start: h.Start.UTC(), Step: h.Step.Seconds(), Counts: h.Counts}
	}
	return respond(ctx, page, err)
}

// showFound is showEach for a page of a search.
func showFound[T any](found library.Results, show func(library.Item) T) []T {
	shown := make([]T, 0, found.Len)
	for it := range found.Items {
		shown = append(shown, show(it))
	}
	return shown
}

type places struct {
	Places []shotAt `json:"places" nullable:"false"`
	Total  int      `json:"total" doc:"The matches that have a place, on all pages"`
	Next   *string  `json:"next"`
}

type shotAt struct {
	ID media.ItemID `json:"id"`
	media.Point
}

func (s *server) places(ctx context.Context, in *queryInput[media.EventID]) (*reply[places], error) {
	params, err := in.params()
	if err != nil {
		return nil, problem(ctx, err)
	}
	found, err := s.library.SearchPlaced(ctx, caller(ctx), in.ID, params)
	shots := showFound(found, func(it library.Item) shotAt { return shotAt{it.ID, *it.Place} })
	return respond(ctx, places{shots, found.Total, orNull(found.Next)}, err)
}
