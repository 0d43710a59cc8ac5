package moments

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/align"
)

// event holds an event's clips, and the moments last found among them.
type event struct {
	id media.EventID

	arranging sync.Mutex // held while moments are found or named, and taken before mu

	mu      sync.Mutex             // guards the rest, and the clips
	byID    map[media.ItemID]*clip // nil until it is loaded
	byStart []*clip
	longest time.Duration
	queue   queue // to be matched, unless they are no longer waiting
	// version rises with each change that bears on moments. Those found before
	// the version withdrawn may tell of an item that is no longer to be seen.
	version, withdrawn int64
	view               view
	rested             time.Time // when moments may next be found without need
}

// clip is a listed video or sound.
type clip struct {
	facts
	links   []link
	heard   bool  // it has a signature
	waiting bool  // to be matched
	version int64 // the event's, when it last changed
}

// facts is what is kept of an item.
type facts struct {
	id       media.ItemID
	number   int64
	audience media.Audience
	kind     media.Kind
	start    time.Time
	length   time.Duration
	dated    bool // start says when it was shot, and not merely the day or when it came
	rating   media.Rating
}

// link says that another clip began lag after the one that has the link.
type link struct {
	to  *clip
	lag time.Duration
}

func factsOf(it media.Item) facts {
	dated := it.TimeSource != media.TimeUpload && it.TimeSource != media.TimeNameDay
	return facts{it.ID, it.Number, it.Audience, it.Kind, it.Start, it.Duration, dated, it.Rating}
}

func (f facts) open() bool     { return access.OpenToEvent(f.audience) }
func (f facts) end() time.Time { return f.start.Add(f.length) }

func (c *clip) linked(to *clip) bool {
	return slices.ContainsFunc(c.links, func(l link) bool { return l.to == to })
}

func (c *clip) openLinks() (count int) {
	for _, l := range c.links {
		if l.to.open() {
			count++
		}
	}
	return count
}

func inOrder(a, b *clip) int {
	return cmp.Or(a.start.Compare(b.start), cmp.Compare(a.number, b.number))
}

// update takes in an item's present state.
func (e *event) update(it media.Item, heard bool) {
	c, now := e.byID[it.ID], factsOf(it)
	if c != nil && (!it.Listed() || inOrder(c, &clip{facts: now}) != 0 || c.length != now.length) {
		e.remove(c)
		c = nil
	}
	if !it.Listed() {
		return
	}
	if c == nil {
		c = &clip{facts: now}
		at, _ := slices.BinarySearchFunc(e.byStart, c, inOrder)
		e.byID[c.id], e.byStart, e.longest = c, slices.Insert(e.byStart, at, c), max(e.longest, c.length)
		e.touch(c)
	}
	was, wasHeard := c.facts, c.heard
	c.facts, c.heard = now, heard
	if was.open() && !now.open() {
		e.withdraw(c)
	} else if now.open() != was.open() || !now.rating.Equal(was.rating) {
		e.touch(c)
	}
	if !wasHeard || now.open() && !was.open() {
		e.enqueue(c)
	}
}

func (e *event) remove(c *clip) {
	at, _ := slices.BinarySearchFunc(e.byStart, c, inOrder)
	e.byStart, c.waiting = slices.Delete(e.byStart, at, at+1), false
	delete(e.byID, c.id)
	for _, l := range c.links {
		l.to.links = slices.DeleteFunc(l.to.links, func(back link) bool { return back.to == c })
	}
	if c.open() {
		e.withdraw(c)
	}
}

// withdraw notes that the whole event could see a clip, and now cannot.
func (e *event) withdraw(c *clip) {
	e.version++
	e.withdrawn = e.version
	for _, l := range c.links {
		if l.to.openLinks() < align.EnoughLinks {
			e.enqueue(l.to)
		}
	}
}

func (e *event) touch(c *clip) {
	if c.open() {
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
	a.links, b.links = append(a.links, link{b, lag}), append(b.links, link{a, -lag})
	if b.open() {
		e.touch(a)
	}
}

// near returns the clips that admit accepts and that come within a margin of another, by their clocks.
func (e *event) near(f facts, margin time.Duration, admit func(*clip) bool) (clips []*clip) {
	from, to := f.start.Add(-margin), f.end().Add(margin)
	first, _ := slices.BinarySearchFunc(e.byStart, from.Add(-e.longest), func(c *clip, t time.Time) int { return c.start.Compare(t) })
	for _, c := range e.byStart[first:] {
		if c.start.After(to) {
			break
		}
		if !c.end().Before(from) && admit(c) {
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
