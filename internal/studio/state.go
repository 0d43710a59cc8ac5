package studio

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// CutState is how things stand with a cut.
type CutState struct {
	Made, Ordered bool
	// Err is what is known to keep it from being made.
	Err error
}

// PeekCut says what Cut would find, and orders nothing.
func (s *Studio) PeekCut(it media.Item, from, to time.Duration) CutState {
	o, err := cutOrder(it, from, to)
	if err != nil {
		return CutState{Err: err}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := o.key()
	switch {
	case s.shelf.byItem[it.ID][key] != nil:
		return CutState{Made: true}
	case slices.ContainsFunc(s.queue, func(j *job) bool { return j.key == key }):
		return CutState{Ordered: true}
	}
	return CutState{Err: s.hindrance(o)}
}

func cutOrder(it media.Item, from, to time.Duration) (Order, error) {
	o := Order{Item: it, Size: Full}
	if it.Kind != media.Photo {
		if o.From, o.To = max(from, 0), to; o.To < o.From+time.Millisecond {
			return o, errNoStretch
		}
	}
	return o.checked()
}
