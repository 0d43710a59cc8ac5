package studio

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// ExcerptState is how things stand with an excerpt.
type ExcerptState struct {
	Made, Ordered bool
	// Err is what is known to keep it from being made.
	Err error
}

// PeekExcerpt says what Excerpt would find, and orders nothing.
func (s *Studio) PeekExcerpt(it media.Item, from, to time.Duration) ExcerptState {
	o, err := excerptOrder(it, from, to)
	if err != nil {
		return ExcerptState{Err: err}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := o.key()
	switch {
	case s.shelf.byItem[it.ID][key] != nil:
		return ExcerptState{Made: true}
	case slices.ContainsFunc(s.queue, func(j *job) bool { return j.key == key }):
		return ExcerptState{Ordered: true}
	}
	return ExcerptState{Err: s.hindrance(o)}
}

func excerptOrder(it media.Item, from, to time.Duration) (Order, error) {
	o := Order{Item: it, Size: Full}
	if it.Kind != media.Photo {
		if o.From, o.To = max(from, 0), to; o.To < o.From+time.Millisecond {
			return o, errNoStretch
		}
	}
	return o.checked()
}
