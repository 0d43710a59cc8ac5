package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

type moment struct {
	ID     string `json:"id"`
	Rank   int    `json:"rank"`
	Angles []struct{ Aligned bool }
}

// present does what an organiser would with the first goal: names it and has it
// cut. It returns once that, the stacked burst and the crowd maps can be seen.
func (d *demo) present(ctx context.Context) error {
	var goal moment
	if err := poll(ctx, func() (err error) { goal, err = d.topMoment(ctx); return err }); err != nil {
		return err
	}
	var cut struct{ ID, State, Note string }
	event := "/events/" + d.event.ID
	if err := errors.Join(
		d.hub.callJSON(ctx, http.MethodPatch, "/moments/"+goal.ID, d.hub.adminToken, map[string]any{"name": "Reds score, 1–0"}, &goal),
		d.hub.callJSON(ctx, http.MethodPost, event+"/cuts", d.hub.adminToken, map[string]any{"moment": goal.ID}, &cut),
	); err != nil {
		return err
	}
	return poll(ctx, func() error {
		var grid struct{ Items []struct{ Behind []any } }
		var jumping struct{ Max float64 }
		err := errors.Join(d.hub.get(ctx, event+"/cuts/"+cut.ID, &cut), d.hub.get(ctx, event+"/items?stack=true", &grid),
			d.hub.get(ctx, event+"/crowd?sensor=jumping", &jumping))
		switch {
		case err != nil:
			return err
		case cut.State != "ready":
			return fmt.Errorf("the cut is %s: %s", cut.State, cut.Note)
		case !slices.ContainsFunc(grid.Items, func(it struct{ Behind []any }) bool { return len(it.Behind) > 0 }):
			return errors.New("the burst is not stacked")
		case jumping.Max < 50:
			return errors.New("the crowd maps show no goal being cheered")
		}
		return nil
	})
}

// topMoment returns the goal that everyone filmed, once all its angles are aligned.
func (d *demo) topMoment(ctx context.Context) (top moment, err error) {
	var list struct{ Moments []moment }
	if err := d.hub.get(ctx, "/events/"+d.event.ID+"/moments", &list); err != nil {
		return top, err
	}
	i := slices.IndexFunc(list.Moments, func(m moment) bool { return m.Rank == 1 })
	if i < 0 {
		return top, errors.New("no moment is found")
	}
	if err := d.hub.get(ctx, "/moments/"+list.Moments[i].ID, &top); err != nil {
		return top, err
	}
	if aligned := slices.DeleteFunc(top.Angles, func(a struct{ Aligned bool }) bool { return !a.Aligned }); len(aligned) < len(newGuests()) {
		return top, fmt.Errorf("only %d angles of the first goal are aligned", len(aligned))
	}
	return top, nil
}
