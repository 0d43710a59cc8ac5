package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// scratch is the working room of a search, which the next one takes over.
type scratch struct {
	found   []matches
	skimmed []rank
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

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
	return e.search(caller, &q, after), nil
}

func (e *Engine) search(caller access.Caller, q *Query, after rank) (page Page) {
	f, work := newFilter(q), scratches.Get().(*scratch)
	defer scratches.Put(work)
	e.mu.RLock()
	defer e.mu.RUnlock()
	f.guests, f.kinds, f.captions = e.guests.among(q.Guests), e.kinds.among(q.Kinds), e.captions
	found, skimmed := work.found[:0], work.skimmed[:0]
	for s := range e.shelves(caller, q) {
		var done bool
		if skimmed, done = e.skim(skimmed, s, &f, q, after); !done || !q.Uncounted {
			found = f.gather(found, s, done)
		}
	}
	work.found, work.skimmed = found, skimmed
	if q.Numbers != nil {
		found = e.holding(found, q.Numbers)
	}
	many := cellRows
	if q.Uncounted && q.Stack == nil && q.Sort != ByDistance {
		many = e.cellRows / 8 // a page takes so few of them that it is quicker to test only those
	}
	count := f.match(found, many)
	if !q.Uncounted {
		if page.Total = count; count > 0 && q.Histogram {
			page.Histogram = histogram(found)
		}
	}
	if limit := min(q.Limit, count+len(skimmed)); limit > 0 {
		if q.Stack != nil {
			page.Behind = e.collapse(found, q, after, limit)
		}
		page.list(leaders(skimmed, found, q, after, limit), q.Sort, limit)
	}
	return page
}

// holding returns those of some leaves that hold one of the numbered items.
func (e *Engine) holding(found []matches, numbers map[int64]bool) []matches {
	homes := map[*node]bool{}
	for number := range numbers {
		leaf, _ := e.seatOf(number)
		homes[leaf] = true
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
