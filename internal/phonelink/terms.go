package phonelink

import (
	"io"

	"hyraxtube/internal/media"
)

// Explain says why a phone is withholding, to follow "because".
func (t Term) Explain() string {
	switch t {
	case BatteryFloor:
		return "the battery is at its floor"
	case DataCap:
		return "the data cap is used up"
	case OnlyCharging:
		return "the phone is not charging"
	case OnlyWiFi:
		return "the phone is not on Wi-Fi"
	case Paused:
		return "the agent is paused"
	}
	return "of its owner's terms"
}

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
