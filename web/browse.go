package web

import (
	"net/http"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type browsePage struct {
	Head      head
	Event     media.Event
	Search    search
	Form      form
	Shortcuts []chip
	NearMe    chip // the guest's section; its URL is empty if they have none
	Filters   []chip
	Guests    []guestChoice

	// Sealed means that guests see only their own items, and Browses that the caller sees the rest.
	Sealed, Browses bool
	Reveal          string // when that ends, if it is set

	Items    []item
	Total    int
	Timeline timeline
	Activity activity
	Marks    []moment
	Next     string // the URL of the next page, if there is one
}

func (browsePage) MaxZipItems() int { return library.MaxZipItems }

// browse shows a page of an event's items. The URL's query is the search. The
// script fetches this same page and takes the parts that it needs, so that
// tiles, chips and times are written in one place.
func (s site) browse(v *visit) error {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	q := search{event, v.URL.Query()}
	if q.dropBlanks() {
		return v.redirect(q.url())
	}
	clock := clockOf(event)
	page := browsePage{
		Head: s.head(v, event, ""), Event: event, Search: q, Form: q.form(clock.now),
		Sealed: event.Sealed(clock.now), Browses: v.caller.Browses(event.ID),
	}
	if !event.Reveal.IsZero() {
		page.Reveal = event.Reveal.In(clock.zone).Format("Mon 2 Jan at 15:04")
	}
	status := http.StatusOK
	results, err := s.lib.Search(v.Context(), v.caller, event.ID, q.with("histogram", "true", "stack", q.stacked()).values)
	if err != nil {
		status = v.refuse(&page.Form, err)
	}
	if !q.values.Has("cursor") {
		crowd, err := s.lib.Activity(v.Context(), v.caller, event)
		if err != nil {
			return err
		}
		moments, err := s.lib.GlanceAtMoments(v.Context(), v.caller, event)
		if err != nil {
			return err
		}
		page.Activity, page.Marks = newActivity(crowd, q, clock.now), marks(moments, clock)
	}

	me, _ := v.caller.GuestIn(event.ID)
	names := map[string]string{string(me.ID): me.Name}
	for it := range results.Items {
		page.Items = append(page.Items, item{Item: it, clock: clock, StackURL: q.stackOf(it)})
		names[string(it.Owner)] = it.GuestName
	}
	page.Guests = q.guests(names)
	page.Shortcuts, page.NearMe, page.Filters = q.shortcuts(me.ID), q.nearSection(me.Section), q.filters(page.Guests, clock)
	page.Total, page.Timeline = results.Total, newTimeline(results.Histogram, q, clock)
	page.Timeline.mark(page.Marks)
	if results.Next != "" {
		page.Next = q.with("cursor", results.Next).url()
	}
	return v.render(status, "browse", page)
}
