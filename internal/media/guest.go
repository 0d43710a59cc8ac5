package media

// Guest is a person who joined one event.
type Guest struct {
	ID      GuestID
	Event   EventID
	Name    string
	Role    Role
	Section string // the id of the one whose QR code they scanned
	OffWall bool   // their items stay off the big screen
	// Sealed means that the event is upload-only and has not been revealed.
	Sealed bool
}

// Role is a guest's standing in their event. It is empty for most.
type Role string

// The roles.
const (
	CoOrganiser Role = "organiser"
	Broadcaster Role = "broadcaster"
	Blocked     Role = "blocked"
	Left        Role = "left"
)

// Attends reports whether a guest with the role is still part of the event.
func (r Role) Attends() bool { return r != Blocked && r != Left }
