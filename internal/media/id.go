package media

import (
	"crypto/rand"
	"strings"
)

// Ids are random, so they reveal nothing and are safe in URLs and paths.
type (
	// EventID names an event.
	EventID string
	// GuestID names a guest of one event.
	GuestID string
	// PhoneID names a device that runs the agent for one guest.
	PhoneID string
	// ItemID names an item.
	ItemID string
	// UploadID names a file that is being sent in pieces.
	UploadID string
	// CueID names a cue.
	CueID string
	// MarkID names a mark.
	MarkID string
	// CutID names a cut.
	CutID string
	// MomentID names a moment.
	MomentID string
)

// IDLen is the length of every id: 80 bits in lower-case base 32.
const IDLen = 16

// NewID returns an id that has not been used before.
func NewID[T EventID | GuestID | PhoneID | ItemID | UploadID | CueID | MarkID | CutID | MomentID]() T {
	return T(strings.ToLower(rand.Text()[:IDLen]))
}
