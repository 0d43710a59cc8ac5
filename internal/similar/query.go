package similar

import (
	"cmp"
	"math"
	"slices"

	"hyraxtube/internal/media"
)

// MaxMatches is the most that a search returns.
const MaxMatches = 100

// Query says where to look for what is like an example.
type Query struct {
	Event media.EventID
	// Admit, if set, narrows the search by audience.
	Admit func(media.Audience) bool
	// Except is an item to leave out, such as the example itself.
	Except media.ItemID
	Limit  int
}

// Grade says how good a match is.
type Grade string

// The grades, from the best.
const (
	// Close is the same picture or nearly so, or a recording of the same sound.
	Close Grade = "close"
	// Alike is much the same view.
	Alike Grade = "alike"
	// Weak is only the nearest that there is, and may be unrelated.
	Weak Grade = "weak"
)

// Match is an item that a search found.
type Match struct {
	ID    media.ItemID
	Grade Grade
}

// shortlist keeps the candidates of least distance. Among equals, it prefers
// those that came first.
type shortlist[T any] struct {
	size int
	// bar is a distance that is too great to be worth offering.
	bar     int
	entries []candidate[T]
}

type candidate[T any] struct {
	distance int
	value    T
}

func newShortlist[T any](size int) *shortlist[T] {
	return &shortlist[T]{size: size, bar: math.MaxInt, entries: make([]candidate[T], 0, 2*size)}
}

func (s *shortlist[T]) offer(distance int, value T) {
	if s.entries = append(s.entries, candidate[T]{distance, value}); len(s.entries) == 2*s.size {
		s.bar = s.best()[s.size-1].distance
	}
}

// best returns the candidates, the nearest first.
func (s *shortlist[T]) best() []candidate[T] {
	slices.SortStableFunc(s.entries, func(a, b candidate[T]) int { return cmp.Compare(a.distance, b.distance) })
	s.entries = s.entries[:min(len(s.entries), s.size)]
	return s.entries
}
