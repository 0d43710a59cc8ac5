package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// search is a search of an event, as the URL of its page holds it. The
// parameters are those of library.Parameters.
type search struct {
	event  media.Event
	values url.Values
}

func (q search) url() string {
	u := url.URL{Path: eventPath(q.event.ID), RawQuery: q.values.Encode()}
	return u.String()
}

// with returns the search with some parameters set, given as names and values
// in turn. An empty value removes its parameter.
func (q search) with(pairs ...string) search {
	values := url.Values{}
	maps.Copy(values, q.values)
	for pair := range slices.Chunk(pairs, 2) {
		values.Del(pair[0])
		if pair[1] != "" {
			values.Set(pair[0], pair[1])
		}
	}
	return search{q.event, values}
}

// link returns the URL of the first page of the search that with returns.
func (q search) link(pairs ...string) string { return q.with(pairs...).with("cursor", "").url() }

// First returns the URL of the first page, or "" if this is it.
func (q search) First() string {
	if !q.values.Has("cursor") {
		return ""
	}
	return q.link()
}

// stacked returns the parameter stack, which on a page is true by default unless
// the search singles items out.
func (q search) stacked() string {
	return cmp.Or(q.values.Get("stack"), strconv.FormatBool(!q.values.Has("id") && !q.values.Has("stack_of")))
}

// stackOf returns the URL that lists the stack that an item fronts, or "".
func (q search) stackOf(it library.Item) string {
	if len(it.Behind) == 0 {
		return ""
	}
	// It names several, so that the page outlasts the deletion of some.
	ids := []string{string(it.ID)}
	for _, id := range it.Behind[:min(len(it.Behind), 9)] {
		ids = append(ids, string(id))
	}
	return q.link("stack_of", strings.Join(ids, ","), "stack", "", "limit", "")
}

// dropBlanks removes what a form sends for its empty fields, and reports
// whether there was any.
func (q search) dropBlanks() (dropped bool) {
	for name, values := range q.values {
		kept := slices.DeleteFunc(values, func(value string) bool { return value == "" })
		q.values[name], dropped = kept, dropped || len(kept) < len(values)
	}
	return dropped
}

// time returns a parameter's time, or the zero time if it holds none.
func (q search) time(name string) time.Time {
	t, _ := library.ParseTime(name, q.values.Get(name), q.event.Location()) // the library's search reports it
	return t
}

// last returns how far back the search reaches from now, or 0 if it does not say.
func (q search) last() time.Duration {
	d, _ := time.ParseDuration(q.values.Get("last") + "s") // the library's search reports it
	return d
}

// fixed returns the search with the time that last stands for at present.
func (q search) fixed(now time.Time) search {
	if q.last() > 0 {
		return q.with("last", "", "from", q.stamp(now.Add(-q.last())))
	}
	return q
}

// stamp writes a time for a link. The offset keeps it exact in the hour that
// repeats when summer time ends.
func (q search) stamp(t time.Time) string { return t.In(q.event.Location()).Format(time.RFC3339) }

// form returns the search as the form shows it, with times on the event's
// wall clock.
func (q search) form(now time.Time) form {
	q = q.fixed(now)
	for _, name := range []string{"from", "to"} {
		if t := q.time(name); !t.IsZero() {
			q = q.with(name, t.In(q.event.Location()).Format("2006-01-02T15:04:05"))
		}
	}
	return form{Values: q.values}
}
