package web

import (
	"path"

	"hyraxtube/internal/media"
)

// head is the top of each of an event's pages.
type head struct {
	Event media.Event
	Tabs  []tab
}

type tab struct {
	Label, URL string
	Current    bool
}

// head returns the tabs that the caller's role has, and marks the one whose
// path ends with current.
func (site) head(v *visit, event media.Event, current string) head {
	h := head{Event: event}
	organises := v.caller.Organises(event.ID)
	for _, t := range []struct {
		label, path string
		shown       bool
	}{
		{"Browse", "", true},
		{"Add", "upload", true},
		{"Mine", "mine", true},
		{"Desk", "desk", v.caller.Broadcasts(event.ID)},
		{"Dashboard", "dashboard", organises},
		{"Review", "review", organises},
		{"Guests", "guests", organises},
		{"Invite", "invitation", organises},
		{"Settings", "settings", organises},
	} {
		if t.shown {
			h.Tabs = append(h.Tabs, tab{t.label, path.Join(eventPath(event.ID), t.path), t.path == current})
		}
	}
	return h
}
