package web

import (
	"net/http"
	"time"

	"hyraxtube/internal/media"
)

type browsePage struct {
	Event     media.Event
	Organiser bool
	Search    search
	Form      form
	Shortcuts []chip
	Filters   []chip
	Guests    []guestChoice

	Items    []item
	Total    int
	Timeline timeline
	Next     string // the URL of the next page, if there is one
}

// browse shows a page of an event's items. The URL's query is the search.
func (s site) browse(v *visit) error {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	q := search{event, v.URL.Query()}
	if q.dropBlanks() {
		return v.redirect(q.url())
	}
	clock := clock{event.Location(), time.Now()}
	page := browsePage{Event: event, Organiser: v.caller.Organises(event.ID), Search: q, Form: q.form()}
	status := http.StatusOK
	results, err := s.lib.Search(v.Context(), v.caller, event.ID, q.with("histogram", "true").values)
	if err != nil {
		status = v.refuse(&page.Form, err)
	}

	me, _ := v.caller.GuestIn(event.ID)
	names := map[string]string{string(me.ID): me.Name}
	for _, it := range results.Items {
		page.Items = append(page.Items, item{it, clock})
		names[string(it.Owner)] = it.GuestName
	}
	page.Guests = q.guests(names)
	page.Shortcuts, page.Filters = q.shortcuts(me.ID, clock.now), q.filters(page.Guests, clock)
	page.Total, page.Timeline = results.Total, newTimeline(results.Histogram, q, clock)
	if results.Next != "" {
		page.Next = q.with("cursor", results.Next).url()
	}
	return v.render(status, "browse", page)
}
