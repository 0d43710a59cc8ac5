package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// scratch holds the *[]matches of finished searches.
var scratch = sync.Pool{New: func() any { return new([]matches) }}

// Search returns a page of the matches that the caller may see. A query that
// makes no sense is media.ErrInvalid, with a text that starts with the part at fault.
func (e *Engine) Search(caller access.Caller, q Query) (page Page, err error) {
	q.Sort = cmp.Or(q.Sort, ByTime)
	if err := q.check(); err != nil {
		return page, err
	}
	after, err := parseCursor(q.Cursor, q.Sort)
	if err != nil {
		return page, err
	}
	if !caller.Browses(q.Event) {
		self, joined := caller.GuestIn(q.Event)
		if !joined || q.Guests != nil && !slices.Contains(q.Guests, self.ID) {
			return page, nil
		}
		q.Guests = []media.GuestID{self.ID}
	}
	f := newFilter(&q)
	buffer := scratch.Get().(*[]matches)
	defer scratch.Put(buffer)

	e.mu.RLock()
	defer e.mu.RUnlock()
	f.guests, f.kinds = e.guests.among(q.Guests), e.kinds.among(q.Kinds)
	found := (*buffer)[:0]
	for s := range e.shelves(caller, &q) {
		found = f.gather(found, s)
	}
	*buffer = found
	if q.Numbers != nil {
		found = e.holding(found, q.Numbers)
	}
	for i := range found {
		f.match(&found[i])
		page.Total += found[i].count
	}
	if page.Total > 0 && q.Histogram {
		page.Histogram = histogram(found)
	}
	if page.Total > 0 && q.Limit > 0 {
		limit := min(q.Limit, page.Total)
		if q.Stack != nil {
			page.Behind = e.collapse(found, &q, after, limit)
		}
		page.IDs, page.Next = pick(found, &q, after, limit)
	}
	return page, nil
}

// holding returns those of some leaves that hold one of the numbered items.
func (e *Engine) holding(found []matches, numbers map[int64]bool) []matches {
	homes := map[*node]bool{}
	for number := range numbers {
		homes[e.homeOf(number)] = true
	}
	return slices.DeleteFunc(found, func(m matches) bool { return !homes[m.leaf] })
}

func (q *Query) check() error {
	switch {
	case q.Sort != ByTime && q.Sort != ByQuality && q.Sort != ByDistance:
		return media.Errorf(media.ErrInvalid, "sort: %q is not time, quality or distance", q.Sort)
	case !q.From.IsZero() && !q.To.IsZero() && q.To.Before(q.From):
		return media.Errorf(media.ErrInvalid, "from: must not be later than to")
	case q.Near != nil && !q.Near.Valid():
		return media.Errorf(media.ErrInvalid, "lat, lon: that is no place on the globe")
	case !(q.Radius >= 0):
		return media.Errorf(media.ErrInvalid, "radius: must be 0 metres or more")
	case q.Near == nil && q.Radius > 0:
		return media.Errorf(media.ErrInvalid, "radius: needs lat and lon")
	case q.Near == nil && q.Sort == ByDistance:
		return media.Errorf(media.ErrInvalid, "sort: distance needs lat and lon")
	case strings.TrimSpace(q.Words) != "" && len(words(q.Words)) == 0:
		return media.Errorf(media.ErrInvalid, "q: has no word to search for")
	}
	return nil
}
