package spool

import (
	"container/list"
	"errors"
	"sync"

	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

const (
	// width is how many files of a backlog are sent at once. As many again may be
	// sent for writers who wait, and no more, since a remote may buffer each.
	width = 8
	// failuresPerRound keeps a long backlog from hammering a remote that is down.
	failuresPerRound = 32
	// A file rests a further round for each so many of its bytes that were sent
	// in vain, as they are when it is too big for the room that is left.
	wastePerRound = 4 << 20
	longestRest   = 60
)

// entry is a key for which something waits.
type entry struct {
	key     string
	size    int64
	version int       // rises with each write
	writers []*writer // who wait for its next attempt
	rests   int       // the last round in which it is not tried again
	strides int       // of its bytes, that attempts have read

	line  *list.List // nil while it is being sent
	place *list.Element
}

// attempt is one try at sending an entry. A key has one at a time, which keeps its writes in order.
type attempt struct {
	*entry
	sent    int // the version
	waiting []*writer
}

// queue decides what is sent next. Time passes in rounds, and an entry that
// fails goes to the back of the line for a later one, so it holds up no other.
type queue struct {
	changes watch.Value[int]

	mu      sync.Mutex // guards what follows, and each entry
	entries map[string]*entry
	bytes   int64
	// An entry that is not being sent is in one of these lines.
	awaited, fresh, retries list.List

	runners, sending int
	wary             bool // a writer has waited in vain, so none waits until the remote does better
	round, allowance int  // the failures that this round has left
	failures         int  // in all
	failure          error
	full             bool // the remote has refused what waits for lack of room
}

func newQueue(backlog map[string]int64) *queue {
	q := &queue{entries: make(map[string]*entry, len(backlog))}
	for key, size := range backlog {
		q.entries[key] = &entry{key: key, size: size}
		q.entries[key].join(&q.retries)
		q.bytes += max(size, 0)
	}
	return q
}

// join moves e to the back of a line, or with nil out of all.
func (e *entry) join(line *list.List) {
	if e.line != nil {
		e.line.Remove(e.place)
	}
	if e.line = line; line != nil {
		e.place = line.PushBack(e)
	}
}

// update runs change under the lock, and wakes Run and Drain.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.changes.Update(func(n int) int { return n + 1 })
}

// add notes a write. It returns a writer if the remote is worth waiting for.
func (q *queue) add(key string, size int64) (w *writer) {
	q.update(func() {
		e := q.entries[key]
		beingSent := e != nil && e.line == nil
		if e == nil {
			e = &entry{key: key}
			q.entries[key] = e
		}
		q.bytes += max(size, 0) - max(e.size, 0)
		e.size = size
		e.version++
		if q.runners > 0 && !q.wary {
			w = newWriter()
			e.writers = append(e.writers, w)
		}
		if !beingSent {
			q.lineUp(e)
		}
	})
	return w
}

func (q *queue) lineUp(e *entry) {
	if len(e.writers) > 0 {
		e.join(&q.awaited)
	} else {
		e.join(&q.fresh)
	}
}

// next returns an attempt that is due, if there is one.
func (q *queue) next() (attempt, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var first *list.Element
	if q.sending < 2*width {
		first = q.awaited.Front()
	}
	if first == nil && q.sending < width {
		first = q.fresh.Front()
		for retry := q.retries.Front(); first == nil && retry != nil && q.allowance > 0; retry = retry.Next() {
			if retry.Value.(*entry).rests < q.round {
				first = retry
			}
		}
	}
	if first == nil {
		return attempt{}, false
	}
	e := first.Value.(*entry)
	a := attempt{e, e.version, e.writers}
	e.writers = nil
	e.join(nil)
	q.sending++
	return a, true
}

// outdated reports whether the key has been written since the attempt began.
func (q *queue) outdated(a attempt) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return a.version != a.sent
}

// finish records the outcome of an attempt, and returns err unless that no longer matters.
func (q *queue) finish(a attempt, err error) error {
	q.update(func() {
		q.sending--
		switch {
		case a.version != a.sent:
			a.writers, err = append(a.writers, a.waiting...), nil
			q.lineUp(a.entry)
			return
		case err != nil:
			a.rests = q.round + min(a.strides*stride/wastePerRound, longestRest)
			a.join(&q.retries)
			q.allowance--
			q.failures, q.failure = q.failures+1, err
			q.full = errors.Is(err, media.ErrFull)
		default:
			delete(q.entries, a.key)
			q.bytes -= max(a.size, 0)
			// A remote may well remove files and yet hang over bytes.
			q.wary = q.wary && a.size == removal && len(q.entries) > 0
			q.full = q.full && len(q.entries) > 0
			q.encourage(nil)
		}
		for _, w := range a.waiting {
			w.done <- err
		}
	})
	return err
}

// encourage tells some writers, and those whose turn has not come, that the remote is moving.
func (q *queue) encourage(writers []*writer) {
	nudge(writers)
	for place := q.awaited.Front(); place != nil; place = place.Next() {
		nudge(place.Value.(*entry).writers)
	}
}

// newRound makes all that has failed due again.
func (q *queue) newRound() {
	q.update(func() { q.round, q.allowance = q.round+1, failuresPerRound })
}

// rouse is newRound, and ends longer rests too.
func (q *queue) rouse() {
	q.update(func() {
		for _, e := range q.entries {
			e.rests = 0
		}
	})
	q.newRound()
}

// status is the queue at one moment.
type status struct {
	files    int
	bytes    int64
	running  bool
	failures int
	failure  error // the latest
}

func (q *queue) status() status {
	q.mu.Lock()
	defer q.mu.Unlock()
	return status{len(q.entries), q.bytes, q.runners > 0, q.failures, q.failure}
}

func (q *queue) holds(key string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.entries[key] != nil
}
