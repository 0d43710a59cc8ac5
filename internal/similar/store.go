package similar

import (
	"iter"
	"slices"
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// Store holds the summaries of the listed items of every event. The zero Store
// is empty, and safe for concurrent use.
type Store struct {
	mu      sync.RWMutex // guards the rest, and all that it leads to
	shelves map[media.Audience]*shelf
	events  map[media.EventID][]*shelf // the same shelves, the oldest first
	homes   []*shelf                   // the one that holds each item, by Number
}

// shelf holds the items of one audience. They are one guest's, and a caller may
// see either all of them or none.
type shelf struct {
	audience media.Audience
	pictures pictures
}

func (s *shelf) empty() bool { return len(s.pictures.rows) == 0 }

// identity names an item without a pointer, for the garbage collector to pass over.
type identity struct {
	number int64
	id     [media.IDLen]byte
}

func identityOf(it *media.Item) identity {
	i := identity{number: it.Number}
	copy(i.id[:], it.ID)
	return i
}

func (i identity) itemID() media.ItemID { return media.ItemID(i.id[:]) }

// Put records items as they are now, with a job's summaries of those that have one.
func (s *Store) Put(job string, items []media.Item, summaries map[media.ItemID][]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range items {
		it := &items[i]
		summary, home := summaries[it.ID], s.homeOf(it.Number)
		if home != nil && (!it.Listed() || home.audience != it.Audience) {
			s.evict(home, it.Number)
			home = nil
		}
		if !it.Listed() || len(summary) == 0 {
			continue
		}
		known := home != nil
		if !known {
			home = s.house(it)
		}
		if job == jobs.Look {
			home.pictures.put(it, summary, known)
		}
	}
}

func (s *Store) homeOf(number int64) *shelf {
	if number >= int64(len(s.homes)) {
		return nil
	}
	return s.homes[number]
}

// house gives an item a home on the shelf of its audience.
func (s *Store) house(it *media.Item) *shelf {
	if s.shelves == nil {
		s.shelves, s.events = map[media.Audience]*shelf{}, map[media.EventID][]*shelf{}
	}
	home := s.shelves[it.Audience]
	if home == nil {
		home = &shelf{audience: it.Audience}
		s.shelves[it.Audience], s.events[it.Event] = home, append(s.events[it.Event], home)
	}
	if short := int(it.Number) + 1 - len(s.homes); short > 0 {
		s.homes = append(s.homes, make([]*shelf, short)...)
	}
	s.homes[it.Number] = home
	return home
}

func (s *Store) evict(home *shelf, number int64) {
	s.homes[number] = nil
	home.pictures.remove(number)
	if !home.empty() {
		return
	}
	event := home.audience.Event
	delete(s.shelves, home.audience)
	if s.events[event] = slices.DeleteFunc(s.events[event], func(other *shelf) bool { return other == home }); len(s.events[event]) == 0 {
		delete(s.events, event)
	}
}

// open yields the shelves that a query may search. The caller holds s.mu.
func (s *Store) open(caller access.Caller, q *Query) iter.Seq[*shelf] {
	return func(yield func(*shelf) bool) {
		for _, sh := range s.events[q.Event] {
			if caller.CanSee(sh.audience) && (q.Admit == nil || q.Admit(sh.audience)) && !yield(sh) {
				return
			}
		}
	}
}

// appendSparing is append, but leaves less room unused: a shelf's columns are
// nearly all of the index's memory.
func appendSparing[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, len(s)+len(s)/8+1), s...)
	}
	return append(s, v)
}
