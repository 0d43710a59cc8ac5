// Package airtime decides what crosses the air next. A transfer moves its bytes
// in short turns, so whatever matters more is never far from the front.
package airtime

import "hyraxtube/internal/media"

// Class says whom a transfer is for. The lower goes first.
type Class int

// The classes of transfer.
const (
	Cue        Class = iota // the broadcaster's, for the wall
	Viewer                  // someone is waiting to see it
	Upload                  // a browser is sending a file
	Export                  // a browser is taking away a zip, which may last for hours
	Handover                // a phone is about to go
	Background              // copies, shared sensor logs and Hadoop's reads
	classes
)

func (c Class) String() string {
	return [classes]string{"cue", "viewer", "upload", "export", "handover", "background"}[c]
}

// Urgent reports whether someone is waiting to see the bytes.
func (c Class) Urgent() bool { return c <= Viewer }

// Request describes a turn that a transfer wants.
type Request struct {
	Class Class
	// Phone is the other end or, if that is a browser, Guest is.
	Phone media.PhoneID
	Guest media.GuestID
	// Rack is the phone's, which names its access point. It is media.PhoneRack
	// or empty if that is not known.
	Rack string
	Item media.ItemID // if the bytes are an item's
	// Bytes is the most that will cross in the turn.
	Bytes int64
	// ToPhone means that the hub is the sender, so the turn takes no uplink.
	ToPhone bool
}

// stationID names a device, of which all the turns share one uplink.
type stationID struct {
	phone media.PhoneID
	guest media.GuestID
}

func (r Request) station() stationID { return stationID{r.Phone, r.Guest} }
