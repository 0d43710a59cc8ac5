package media

import "time"

// Report is a guest's word to the organisers that an item should not be shown.
type Report struct {
	Event     EventID
	Item      ItemID
	Guest     GuestID // who made it
	GuestName string
	Reason    Reason
	Words     string
	Made      time.Time
	// Settled means that an organiser has dealt with it.
	Settled bool
}

// Reason is why an item was reported.
type Reason string

// Reasons lists them in the order in which a guest is offered them.
var Reasons = []Reason{"privacy", "offensive", "unrelated", "other"}

var reasonLabels = map[Reason]string{
	"privacy":   "Someone in it does not want it shown",
	"offensive": "It is offensive or harmful",
	"unrelated": "It is not from this event",
	"other":     "Something else",
}

// Label says the reason in a guest's words. It is empty for an unknown one.
func (r Reason) Label() string { return reasonLabels[r] }
