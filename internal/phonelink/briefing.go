package phonelink

import (
	"time"

	"hyraxtube/internal/media"
)

// PersonalLife is how long a personal link lasts if it is not used.
const PersonalLife = 15 * time.Minute

// ErrLeft is the kind of refusal that a phone gets once its guest has left the
// event. Unlike any other, it is for good.
var ErrLeft = media.ErrConflict

// Briefing is what a phone's owner should know of the event, and of who they are in it.
type Briefing struct {
	// Conditions are sentences on who will see what, and for how long.
	Conditions []string `json:"conditions,omitempty"`
	Terms      string   `json:"terms,omitempty"` // the organiser's

	// The rest is zero for a phone that has only a join code so far.
	Guest   media.GuestID `json:"guest,omitempty"`
	Name    string        `json:"name,omitempty"`
	OffWall bool          `json:"off_wall,omitempty"`
}
