package similar

import (
	"iter"
	"slices"
	"sync"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
)

// Store holds the looks of the listed items of every event. The zero Store
// is empty, and safe for concurrent use.
type Store struct {
	mu      sync.RWMutex // guards the rest, and all that it leads to
	shelves map[media.Audience]*shelf
	events  map[media.EventID][]*shelf // the same shelves, the oldest first
	homes   []*shelf                   // the one that holds each item, by Number
	changed map[*shelf]bool            // since Prepare last took them
}

// Put records items as they are now, with the encoded looks of those that have one.
func (s *Store) Put(items []media.Item, looks map[media.ItemID][]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range items {
		it := &items[i]
		home := s.homeOf(it.Number)
		if home != nil && (!it.Listed() || home.audience != it.Audience) {
			s.evict(home, it.Number)
			home = nil
		}
		parsed, err := look.Parse(looks[it.ID])
		if err != nil || !it.Listed() {
			continue
		}
		known := home != nil
		if !known {
			home = s.house(it)
		}
		home.put(it, parsed, known)
		s.changed[home] = true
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
		s.shelves, s.events, s.changed = map[media.Audience]*shelf{}, map[media.EventID][]*shelf{}, map[*shelf]bool{}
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
	home.remove(number)
	s.changed[home] = true
	if len(home.rows) > 0 {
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
