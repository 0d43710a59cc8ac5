// Package watch lets goroutines wait for a value to change, in a select.
package watch

import "sync"

// Value holds a T. Its zero value is ready to use.
type Value[T comparable] struct {
	mu      sync.Mutex // guards what follows
	value   T
	changed chan struct{} // nil while nobody is waiting
}

// Get returns the value, and a channel that is closed when it next changes.
func (v *Value[T]) Get() (T, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.value, v.changed
}

// Set replaces the value.
func (v *Value[T]) Set(value T) { v.Update(func(T) T { return value }) }

// Update replaces the value with what next makes of it, in one step.
func (v *Value[T]) Update(next func(T) T) {
	v.mu.Lock()
	defer v.mu.Unlock()
	was := v.value
	if v.value = next(was); v.value != was && v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}
