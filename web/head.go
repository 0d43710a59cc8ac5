package web

import (
	"path"

	"hyraxtube/internal/media"
)

// head is the top of each of an event's pages.
type head struct {
	Event media.Event
	// Tabs are for taking part in the event, and Duties for organising it.
	Tabs, Duties []tab
	// Organiser means the hub's own, who alone may delete the event.
	Organiser bool
}

type tab struct {
	Label, URL string
	Current    bool
}

// head returns the tabs that the caller's role has, and marks the one whose
// path ends with current.
func (site) head(v *visit, event media.Event, current string) head {
	to := func(label, page string) tab { return tab{label, path.Join(eventPath(event.ID), page), page == current} }
	h := head{Event: event, Organiser: v.caller.Organiser, Tabs: []tab{to("Browse", ""), to("Moments", "moments"), to("Add", "upload"), to("Mine", "mine")}}
	if v.caller.Broadcasts(event.ID) {
		h.Tabs = append(h.Tabs, to("Desk", "desk"), to("Cuts", "cuts"))
	}
	if v.caller.Organises(event.ID) {
		h.Duties = []tab{
			to("Dashboard", "dashboard"), to("Review", "review"), to("Guests", "guests"),
			to("Invite", "invitation"), to("Settings", "settings"), to("Finish", "finish"),
		}
	}
	return h
}
