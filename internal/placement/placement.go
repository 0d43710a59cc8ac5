// Package placement decides how many copies an item has, and where. It does no
// I/O and reads no clock.
package placement

import (
	"slices"

	"hyraxtube/internal/media"
)

// Standing is what can be expected of a copy on a phone.
type Standing int

// The standings, from the best to the worst.
const (
	Here     Standing = iota // it can be read now, and is staying
	Paused                   // it cannot be read now, but not for long enough to replace it
	Leaving                  // it can be read now, but its phone is about to go
	Unwanted                 // its lender needs the room back, or is not to be trusted
	Gone                     // its phone has been away for the whole grace period
)

// PhoneCopy is a copy on a phone.
type PhoneCopy struct {
	Phone media.PhoneID
	Lent  bool // the phone is not its owner's
	Standing
}

// Spread is an item's copies, and the number that it should have.
type Spread struct {
	Want   int
	Phones []PhoneCopy // the oldest first
	// OnServer means that the server rack has a copy that can be read, and
	// ServerDue that it has, or is about to have, one that cannot be yet.
	OnServer, ServerDue bool
	// Hidden means that an organiser has taken the item down.
	Hidden bool
}

func (s Spread) count(match func(PhoneCopy) bool) (n int) {
	for _, c := range s.Phones {
		if match(c) {
			n++
		}
	}
	return n
}

// Short returns how many more copies the item needs.
func (s Spread) Short() int {
	if s.Hidden {
		return 0
	}
	have := s.count(func(c PhoneCopy) bool { return c.Standing <= Paused })
	if s.OnServer || s.ServerDue {
		have++
	}
	return max(s.Want-have, 0)
}

// Recall returns the lenders whose copies can go. Replaceable says whether more
// copies are being made, or could be.
//
// A lender may be lying about its copy. So a surplus is recalled only while the
// server rack or the owner's phone has the item at hand, and failing that a
// copy goes only because it is Unwanted. The last at hand never does.
func (s Spread) Recall(replaceable bool) (lenders []media.PhoneID) {
	surplus := s.count(func(c PhoneCopy) bool { return c.Standing == Here }) - s.Want
	if s.OnServer {
		surplus++
	}
	anchored := s.OnServer || s.count(func(c PhoneCopy) bool { return !c.Lent && c.Standing == Here }) > 0
	safe := anchored || s.count(func(c PhoneCopy) bool { return c.Standing == Here }) > 0
	for _, c := range slices.Backward(s.Phones) {
		switch {
		case !c.Lent:
		case s.Hidden && anchored,
			c.Standing == Unwanted && safe && (s.Short() == 0 || !replaceable),
			c.Standing != Here && anchored && surplus >= 0:
			lenders = append(lenders, c.Phone)
		case c.Standing == Here && anchored && surplus > 0:
			lenders, surplus = append(lenders, c.Phone), surplus-1
		}
	}
	return lenders
}
