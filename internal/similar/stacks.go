package similar

import (
	"context"
	"math"
	"sync"
	"time"

	"hyraxtube/internal/media/look"
)

const (
	// MaxStack is the most items in a stack.
	MaxStack = 100
	// burst is how far in time a burst reaches from the shot that began its stack.
	burst = 10 * time.Second
	// A picture is tried against so many of the latest stacks by sketch, and against
	// the nearest few in full, so the work grows only as the shelf does.
	recentStacks, nearestStacks = 1000, 3
)

// stacks divides the pictures of a shelf. Each joins the stack of an earlier one
// or begins its own. It is compared with the one that began a stack, never the
// last to join, so a slow pan does not become one stack.
//
// Prepare works them out, unless they are asked for first.
type stacks struct {
	mu      sync.Mutex // guards the rest, among those who hold the Store's read lock
	done    int        // rows that have been placed
	firsts  []int32    // the row that began each stack
	members map[int64]*[]int64
}

// tolerance returns how unlike two pictures of one guest may look and still
// stack. It is negative if they never do.
func tolerance(a, b *picture) float64 {
	apart, dated := max(a.start-b.start, b.start-a.start), !a.undated && !b.undated
	switch {
	case a.clip != b.clip:
		return -1
	case a.clip && ((a.duration-b.duration).Abs() > 100*time.Millisecond || dated && apart > time.Second.Milliseconds()):
		// Only first looks are compared, and clips from one seat all begin alike.
		return -1
	case !a.clip && apart <= burst.Milliseconds():
		return look.Close
	}
	return look.Copy
}

// Stack returns the Numbers of the items that stack with one, its own among them,
// or nil. They all have its audience, so nothing of one guest's can hide another's,
// and nothing that a caller may not see has a say in how the rest is stacked.
func (s *Store) Stack(number int64) []int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	sh := s.homeOf(number)
	if sh == nil {
		return nil
	}
	sh.stacks.mu.Lock()
	defer sh.stacks.mu.Unlock()
	sh.placeUpTo(math.MaxInt)
	if members := sh.stacks.members[number]; members != nil {
		return *members // it only ever grows, so this much of it stays as it is
	}
	return nil
}

// Prepare works out the stacks of the shelves that have changed, which a search
// would otherwise do while it held the search index's lock.
func (s *Store) Prepare(ctx context.Context) {
	const atOnce = 64 // rows, so that a Put waits a millisecond or two
	s.mu.Lock()
	changed := s.changed
	s.changed = map[*shelf]bool{}
	s.mu.Unlock()
	for sh := range changed {
		for more := true; more && ctx.Err() == nil; {
			s.mu.RLock()
			sh.stacks.mu.Lock()
			more = sh.placeUpTo(atOnce)
			sh.stacks.mu.Unlock()
			s.mu.RUnlock()
		}
	}
}

// placeUpTo places some rows, and reports whether any are left.
func (sh *shelf) placeUpTo(rows int) (more bool) {
	s := &sh.stacks
	for ; rows > 0 && s.done < len(sh.rows); rows, s.done = rows-1, s.done+1 {
		if !sh.rows[s.done].later {
			sh.place(s.done)
		}
	}
	return s.done < len(sh.rows)
}

// place puts a row in a stack.
func (sh *shelf) place(row int) {
	s := &sh.stacks
	first, found := sh.nearestStack(row)
	if !found {
		s.firsts = append(s.firsts, int32(row))
		return
	}
	if s.members == nil {
		s.members = map[int64]*[]int64{}
	}
	began, number := sh.rows[first].number, sh.rows[row].number
	if s.members[began] == nil {
		s.members[began] = &[]int64{began}
	}
	members := s.members[began]
	*members, s.members[number] = append(*members, number), members
}

// nearestStack returns the first row of a stack that another may join.
func (sh *shelf) nearestStack(row int) (first int, found bool) {
	s, probe, short := &sh.stacks, look.NewProbe(sh.look(row)), newShortlist[int](nearestStacks)
	for _, first := range s.firsts[max(0, len(s.firsts)-recentStacks):] {
		bar := min(short.bar, int(tolerance(&sh.rows[first], &sh.rows[row]))+1)
		if d := probe.Rough(&sh.sketches[first], bar); d < bar {
			if members := s.members[sh.rows[first].number]; members == nil || len(*members) < MaxStack {
				short.offer(d, int(first))
			}
		}
	}
	for _, c := range short.best() {
		if l := sh.look(c.value); probe.Distance(&l) <= tolerance(&sh.rows[c.value], &sh.rows[row]) {
			return c.value, true
		}
	}
	return 0, false
}
