package web

import (
	"errors"
	"io"
	"net/http"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// maxLayoutForm leaves room for every section beside a plan.
const maxLayoutForm = library.MaxPlanSize + 1<<20

// saveLayout saves the venue, the sections and a plan's picture from one form,
// so that choosing a picture loses nothing that was typed or dragged.
func (s site) saveLayout(v *visit) error {
	ctx := v.Context()
	event, err := s.lib.Organised(ctx, v.caller, v.eventID())
	if err != nil {
		return err
	}
	v.Body = http.MaxBytesReader(v.w, v.Body, maxLayoutForm)
	err = v.ParseMultipartForm(maxLayoutForm)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return library.ErrPlanTooLarge
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return media.Errorf(media.ErrInvalid, "the form cannot be read: %w", err)
	}
	f := form{Values: v.PostForm}
	saved, err := s.lib.EditEvent(ctx, v.caller, event.ID, func(e *media.Event) error { return readLayout(f, e) })
	if err != nil {
		return s.afterSaving(v, layoutForm, event, f, err)
	}
	if picture, _, absent := v.FormFile("picture"); absent == nil {
		defer picture.Close()
		_, err = s.lib.SetPlan(ctx, v.caller, event.ID, picture)
	} else if f.Chose("remove-plan", "true") {
		err = s.lib.RemovePlan(ctx, v.caller, event.ID)
	}
	return s.afterSaving(v, layoutForm, saved, form{Values: fillLayout(saved)}, err)
}

// plainCoordinates rewrites a position that was pasted as two plain numbers, for the map to show.
func (s site) plainCoordinates(v *visit) error {
	if _, err := s.lib.Organised(v.Context(), v.caller, v.eventID()); err != nil {
		return err
	}
	f, err := v.readForm()
	if err != nil {
		return err
	}
	point, err := library.ParsePlace("position", f.Get("text"))
	if err != nil {
		status, message := v.explain(err)
		http.Error(v.w, message, status)
		return nil
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(v.w, coordinatesOf(point))
	return nil
}
