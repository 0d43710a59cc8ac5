package main

import (
	"bytes"
	"context"
	"image/png"
	"net/http"
	"time"

	"hyraxtube/demo/footage"
)

// createEvent sets the match up as its organiser would: the venue, the stands and the plan.
func (h hub) createEvent(ctx context.Context, kickOff time.Time) (e event, err error) {
	type object = map[string]any
	var stands []object
	for _, stand := range []footage.Stand{footage.North, footage.East, footage.South, footage.West} {
		lat, lon := footage.Seat{Stand: stand, Row: 'M'}.Place()
		stands = append(stands, object{"name": stand + " stand", "lat": lat, "lon": lon, "radius": 25})
	}
	err = h.callJSON(ctx, http.MethodPost, "/events", h.adminToken, object{
		"name": eventName, "zone": "Europe/London", "start": kickOff, "sections": stands,
		"venue": object{"lat": footage.CentreLat, "lon": footage.CentreLon, "radius": 110},
	}, &e)
	if err != nil {
		return e, err
	}

	var plan bytes.Buffer
	if err := png.Encode(&plan, footage.Plan()); err != nil {
		return e, err
	}
	if err := h.call(ctx, http.MethodPut, "/events/"+e.ID+"/plan", h.adminToken, "image/png", &plan, &e); err != nil {
		return e, err
	}
	err = h.callJSON(ctx, http.MethodPatch, "/events/"+e.ID, h.adminToken, object{
		"plan": object{"lat": footage.CentreLat, "lon": footage.CentreLon, "width": footage.PlanWidth},
	}, &e)
	return e, err
}
