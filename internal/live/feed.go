// Package live tells browsers what has changed in an event.
//
// One Feed follows the change log for them all. Each listener looks at what it
// has gathered at intervals of its own, which depend on nothing that changes, so
// not even the timing of its messages says anything of an item it may not see.
package live

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// gatherEvery is how often the feed reads the change log.
const gatherEvery = 200 * time.Millisecond

// Feed gathers the changes of the events that someone is listening to.
type Feed struct {
	catalog *catalog.Catalog
	read    int64 // the last change gathered

	mu        sync.Mutex // guards the rest, and the rooms' fields
	rooms     map[media.EventID]*room
	listeners int
}

// room is what the feed holds of one event.
type room struct {
	latest *batch
	seats  map[access.Key][]*seat // the oldest first
	call   watch.Value[Call]
}

// New returns a feed of the changes from now on.
func New(c *catalog.Catalog) *Feed {
	head, _ := c.Head()
	return &Feed{catalog: c, read: head, rooms: map[media.EventID]*room{}}
}

// room returns an event's room. The caller holds f.mu.
func (f *Feed) room(event media.EventID) *room {
	if f.rooms[event] == nil {
		f.rooms[event] = &room{latest: new(batch), seats: map[access.Key][]*seat{}}
	}
	return f.rooms[event]
}

// Run follows the change log until ctx ends.
func (f *Feed) Run(ctx context.Context) {
	for tick := time.Tick(gatherEvery); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		if err := f.gather(ctx); err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "reading changes for live pages failed; trying again", "err", err)
		}
	}
}

func (f *Feed) gather(ctx context.Context) error {
	head, _ := f.catalog.Head()
	if f.audience() == 0 { // whoever comes next begins by looking for themselves
		f.read = head
	}
	for f.read < head {
		items, through, err := f.catalog.Changes(ctx, f.read)
		if err != nil {
			return err
		}
		former, err := f.catalog.FormerAudiences(ctx, f.read, through)
		if err != nil {
			return err
		}
		f.publish(batches(items, former))
		f.read = through
	}
	return nil
}

func (f *Feed) publish(batches map[media.EventID]*batch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for event, b := range batches {
		if r := f.rooms[event]; r != nil {
			r.latest.next.Store(b)
			r.latest = b
		}
	}
}

// audience returns the number of listeners to all events.
func (f *Feed) audience() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.listeners
}

// Call is a broadcaster's request for clips.
type Call struct {
	Text  string    // may be empty
	At    time.Time // the instant that clips are wanted of
	Until time.Time
}

// Call puts a request to those who are listening to an event, and to those who
// come before it ends. It replaces the one before; the zero Call withdraws that.
func (f *Feed) Call(event media.EventID, call Call) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.room(event).call.Set(call)
}

// Calling returns the latest call to an event, which may have ended.
func (f *Feed) Calling(event media.EventID) Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	call, _ := f.room(event).call.Get()
	return call
}
