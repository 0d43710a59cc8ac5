package storage

import "sync"

// Locks is a mutex for each key, so that work on one file never waits for work
// on another. Its zero value is ready to use.
type Locks struct {
	mu   sync.Mutex               // guards held
	held map[string]chan struct{} // each is closed on unlocking
}

// Lock waits until it holds the key's mutex.
func (l *Locks) Lock(key string) (unlock func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.held[key] != nil {
		unlocked := l.held[key]
		l.mu.Unlock()
		<-unlocked
		l.mu.Lock()
	}
	if l.held == nil {
		l.held = map[string]chan struct{}{}
	}
	l.held[key] = make(chan struct{})
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		close(l.held[key])
		delete(l.held, key)
	}
}
