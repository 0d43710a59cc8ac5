package phonelink

import (
	"io"

	"hyraxtube/internal/media"
)

// Term is a condition on which an owner lets their phone send originals.
type Term string

// The owner's terms.
const (
	BatteryFloor Term = "battery"
	DataCap      Term = "cap"
	OnlyCharging Term = "charging"
	OnlyWiFi     Term = "wifi"
	Paused       Term = "paused"
)

var explanations = map[Term]string{
	BatteryFloor: "the battery is at its floor",
	DataCap:      "the data cap is used up",
	OnlyCharging: "the phone is not charging",
	OnlyWiFi:     "the phone is not on Wi-Fi",
	Paused:       "the agent is paused",
}

// Explain says why a phone is withholding, to follow "because".
func (t Term) Explain() string { return explanations[t] }

// Rests reports whether a term spares the processor as well as the air. A phone
// that rests refuses, with Err, every map that reads a picture or a sound.
func (t Term) Rests() bool { return t == Paused || t == BatteryFloor || t == OnlyCharging }

// Err returns the media.ErrAway with which a phone refuses under a term, or nil under none.
func (t Term) Err() error {
	if t == "" {
		return nil
	}
	return media.Errorf(media.ErrAway, "no originals are sent for now, because %s", t.Explain())
}

// Guard returns a reader that fails as soon as withheld does, so that a term
// stops a transfer in the middle.
func Guard(r io.Reader, withheld func() error) io.Reader { return guarded{r, withheld} }

type guarded struct {
	io.Reader
	withheld func() error
}

func (g guarded) Read(p []byte) (int, error) {
	if err := g.withheld(); err != nil {
		return 0, err
	}
	return g.Reader.Read(p)
}
