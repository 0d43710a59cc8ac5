package moments

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/align"
)

// event holds an event's clips, and the moments last found among them.
type event struct {
	id media.EventID

	solved    atomic.Bool // it has had a view
	arranging sync.Mutex  // held while moments are found or named, and taken before mu

	mu      sync.Mutex // guards the rest, and the clips
	store   *store
	byID    map[media.ItemID]*clip // nil until it is loaded
	byStart []*clip
	longest time.Duration
	queue   queue // to be matched, unless they are no longer waiting
	// version rises with each change that bears on moments. Those found before
	// the version withdrawn may tell of an item that is no longer to be seen.
	version, withdrawn int64
	withdrawals        map[media.ItemID]int64 // the version of each that the view may not reflect
	view               view
	rested             time.Time // when moments may next be found without need
}

// update takes in an item's present state.
func (e *event) update(it media.Item, heard bool) {
	c := e.byID[it.ID]
	if c != nil && (!it.Listed() || c.facts != factsOf(it)) {
		e.remove(c)
		c = nil
	}
	if !it.Listed() {
		return
	}
	if c == nil {
		c = e.store.add(it)
		at, _ := slices.BinarySearchFunc(e.byStart, c, inOrder)
		e.byID[c.id], e.byStart, e.longest = c, slices.Insert(e.byStart, at, c), max(e.longest, c.length)
		e.touch(c)
	}
	wasOpen, wasHeard := c.open, c.heard
	rerated := e.store.refresh(c, it)
	if c.heard = heard; wasOpen && !c.open {
		e.withdraw(c)
	} else if c.open != wasOpen || rerated {
		e.touch(c)
	}
	if !wasHeard || c.open && !wasOpen {
		e.enqueue(c)
	}
}

func (e *event) remove(c *clip) {
	at, _ := slices.BinarySearchFunc(e.byStart, c, inOrder)
	e.byStart, c.waiting = slices.Delete(e.byStart, at, at+1), false
	delete(e.byID, c.id)
	for _, l := range c.links {
		other := e.store.at(l.to)
		other.links = slices.DeleteFunc(slices.Clone(other.links), func(back link) bool { return back.to == c.seat })
	}
	if c.open {
		e.withdraw(c)
	}
	if c.links = nil; len(e.byID) == 0 {
		e.store = new(store)
	}
}

// withdraw notes that the whole event could see a clip, and now cannot.
func (e *event) withdraw(c *clip) {
	e.version++
	if e.withdrawals == nil {
		e.withdrawals = map[media.ItemID]int64{}
	}
	e.withdrawn, e.withdrawals[c.id] = e.version, e.version
	for _, l := range c.links {
		if other := e.store.at(l.to); e.openLinks(other) < align.EnoughLinks {
			e.enqueue(other)
		}
	}
}

func (e *event) openLinks(c *clip) (count int) {
	for _, l := range c.links {
		if e.store.at(l.to).open {
			count++
		}
	}
	return count
}

func (e *event) touch(c *clip) {
	if c.open {
		e.version++
		c.version = e.version
	}
}

func (e *event) enqueue(c *clip) {
	if c.heard && !c.waiting {
		c.waiting = true
		e.queue.push(c)
	}
}

// link records that b began lag after a, unless either has gone.
func (e *event) link(a, b *clip, lag time.Duration) {
	if b == nil || e.byID[a.id] != a || e.byID[b.id] != b || a.linked(b) {
		return
	}
	ticks := int32(lag.Round(tick) / tick)
	a.links, b.links = append(a.links, link{b.seat, ticks}), append(b.links, link{a.seat, -ticks})
	if b.open {
		e.touch(a)
	}
}

// near returns the clips that admit accepts and that come within a margin of another, by their clocks.
func (e *event) near(f facts, margin time.Duration, admit func(*clip) bool) (clips []*clip) {
	from, to := f.millis-margin.Milliseconds(), f.endMillis()+margin.Milliseconds()
	first, _ := slices.BinarySearchFunc(e.byStart, from-e.longest.Milliseconds(), func(c *clip, t int64) int { return cmp.Compare(c.millis, t) })
	for _, c := range e.byStart[first:] {
		if c.millis > to {
			break
		}
		if c.endMillis() >= from && admit(c) {
			clips = append(clips, c)
		}
	}
	return clips
}

// due returns when the event next has work, if it has any.
func (e *event) due() (at time.Time, unfinished bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.queue.empty() {
		return time.Now(), true
	}
	return e.rested, e.view.version < e.version
}
