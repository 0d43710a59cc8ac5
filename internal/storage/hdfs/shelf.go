package hdfs

import (
	"io"
	"slices"
	"sync"
	"time"
)

const shelfSize = 256

// shelf keeps things that are dear to make, each for a short while, in case
// another caller wants one. It closes those that nobody takes.
type shelf[T io.Closer] struct {
	mu     sync.Mutex // guards what follows
	items  []*shelved[T]
	closed bool
}

type shelved[T any] struct {
	key    string
	thing  T
	expiry *time.Timer
}

func (s *shelf[T]) put(key string, thing T, until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || len(s.items) == shelfSize || time.Until(until) <= 0 {
		_ = thing.Close()
		return
	}
	item := &shelved[T]{key: key, thing: thing}
	item.expiry = time.AfterFunc(time.Until(until), func() {
		if _, ok := s.remove(func(other *shelved[T]) bool { return other == item }); ok {
			_ = thing.Close()
		}
	})
	s.items = append(s.items, item)
}

// take returns the newest thing that has the key.
func (s *shelf[T]) take(key string) (T, bool) {
	return s.remove(func(item *shelved[T]) bool { return item.key == key })
}

func (s *shelf[T]) remove(match func(*shelved[T]) bool) (thing T, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, item := range slices.Backward(s.items) {
		if match(item) {
			item.expiry.Stop()
			s.items = slices.Delete(s.items, i, i+1)
			return item.thing, true
		}
	}
	return thing, false
}

func (s *shelf[T]) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, item := range s.items {
		item.expiry.Stop()
		_ = item.thing.Close()
	}
	s.items, s.closed = nil, true
}
