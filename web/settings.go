package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// settingsForm is one of the pages of an event's settings. Reading what fill
// wrote leaves the event as it was.
type settingsForm struct {
	page, path string
	fill       func(media.Event) url.Values
	read       func(form, *media.Event) error
}

var (
	detailsForm = settingsForm{"settings", "/settings", fillDetails, readDetails}
	sharingForm = settingsForm{"settings-sharing", "/settings/sharing", fillSharing, readSharing}
	layoutForm  = settingsForm{"settings-venue", "/settings/venue", fillLayout, readLayout}
)

type settingsPage struct {
	Head  head
	Event media.Event
	Path  string // of the form, under the event's
	Form  form
	Saved bool
}

// Revealed reports whether an upload-only event's time of reveal has passed.
func (p settingsPage) Revealed() bool { return p.Event.UploadOnly && !p.Event.Sealed(time.Now()) }

func (s site) showSettings(part settingsForm) action {
	return func(v *visit) error {
		event, err := s.lib.Organised(v.Context(), v.caller, v.eventID())
		if err != nil {
			return err
		}
		page := settingsPage{s.head(v, event, "settings"), event, part.path, showing(part.fill(event)), v.URL.Query().Has("saved")}
		return v.render(http.StatusOK, part.page, page)
	}
}

func (s site) saveSettings(part settingsForm) action {
	return func(v *visit) error {
		event, err := s.lib.Organised(v.Context(), v.caller, v.eventID())
		if err != nil {
			return err
		}
		f, err := v.readForm()
		if err != nil {
			return err
		}
		_, err = s.lib.EditEvent(v.Context(), v.caller, event.ID, func(e *media.Event) error { return part.read(f.over(part.fill(*e)), e) })
		return s.afterSaving(v, part, event, f, err)
	}
}

// afterSaving shows what was saved, or else what was typed and what is wrong with it.
func (s site) afterSaving(v *visit, part settingsForm, event media.Event, f form, err error) error {
	if err == nil {
		return v.redirect(eventPath(event.ID) + part.path + "?saved")
	}
	status := v.refuse(&f, err)
	if problem, found := strings.CutPrefix(f.Problem, "keep_until:"); found {
		f.Problem = keepField + ":" + problem
	}
	return v.render(status, part.page, settingsPage{Head: s.head(v, event, "settings"), Event: event, Path: part.path, Form: f})
}
