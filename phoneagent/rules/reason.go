package rules

// Reason is why a file is held back. Its value is stored, and printed as JSON.
type Reason string

// Share is the absence of a reason.
const Share Reason = ""

// The reasons.
const (
	Screenshot   Reason = "screenshot"
	Messaging    Reason = "messaging"
	Unchosen     Reason = "unchosen"
	Unreadable   Reason = "unreadable"
	Deleted      Reason = "deleted"
	Declined     Reason = "declined"
	BeforeEvent  Reason = "before-event"
	AfterEvent   Reason = "after-event"
	Elsewhere    Reason = "elsewhere"
	OutsideHours Reason = "outside-hours"
	Ended        Reason = "ended"
	Unanswered   Reason = "unanswered"
)

var explanations = map[Reason]string{
	Screenshot:   "a screenshot or screen recording",
	Messaging:    "from a messaging app",
	Unchosen:     "outside the camera folder, and not the file that you chose",
	Unreadable:   "not readable as a photo or clip",
	Deleted:      "deleted at the hub",
	Declined:     "you said no",
	BeforeEvent:  "shot before the event",
	AfterEvent:   "shot after the event",
	Elsewhere:    "shot away from the venue",
	OutsideHours: "shot outside the agreed hours (see --hours)",
	Ended:        "found after sharing ended (see --hours)",
	Unanswered:   "waiting for your answer",
}

// Explain returns the reason in words for the owner.
func (r Reason) Explain() string { return explanations[r] }
