package transfer

import (
	"math"

	"hyraxtube/internal/airtime"
)

// state is how near a chunk is to being read. A reader may claim any chunk that
// is further off than its own claim would make it, so a viewer takes over what
// the background has asked for and is still waiting its turn to fetch.
type state byte

const (
	held    state = iota // checked, and in the file
	kept                 // in the file since before the hub started, and to be checked again
	coming               // on the air
	claimed              // and then one more for each class
	missing state = math.MaxUint8
)

func claimOf(class airtime.Class) state { return claimed + state(class) }

// nextRun chooses what a reader claims: the first stretch of chunks that it
// may, from at, the one that it needs now, to window chunks on, and short of
// end. It waits until the stretch is half a window long, unless that cannot
// happen or the reader is blocked, so that requests are few and large.
func nextRun(chunks []state, claim state, at, window, end int64) (first, last int64) {
	horizon := min(at+window, end)
	first = at
	for first < horizon && chunks[first] <= claim {
		first++
	}
	last = first
	for last < horizon && chunks[last] > claim {
		last++
	}
	canGrow := last == horizon && horizon < end
	if first > at && canGrow && last-first < window/2 {
		return first, first
	}
	return first, last
}

// stretch returns the first chunks in a row that are in a state, at most so many.
func stretch(chunks []state, in state, most int64) (first, last int64) {
	end := int64(len(chunks))
	for first < end && chunks[first] != in {
		first++
	}
	for last = first; last < min(end, first+most) && chunks[last] == in; {
		last++
	}
	return first, last
}

// move puts the chunks that are in one state into another.
func move(chunks []state, from, to state) {
	for i, s := range chunks {
		if s == from {
			chunks[i] = to
		}
	}
}
