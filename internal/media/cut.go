package media

import (
	"slices"
	"time"
)

// Cut is one video made of the angles of a moment, or of several.
type Cut struct {
	ID     CutID
	Event  EventID
	Moment MomentID // empty for the top moments
	Title  string
	Made   time.Time
	// Revision rises whenever the cut has to be rendered anew.
	Revision int
	State    CutState
	// Note says why the cut failed or was withdrawn, or what it had to do without.
	Note   string
	Size   int64 // of its file, once it is ready
	Scenes []Scene
}

// CutState is how things stand with a cut.
type CutState string

// The states of a cut. Only one that is ready has a file.
const (
	CutMaking    CutState = "making"
	CutReady     CutState = "ready"
	CutCancelled CutState = "cancelled"
	CutFailed    CutState = "failed"
	CutWithdrawn CutState = "withdrawn" // for good, and it has no scenes any more
)

// Scene is one moment's part of a cut. Its times count from the moment's start.
type Scene struct {
	Name string `json:",omitempty"`
	// Span and Angles are the moment as it was when the cut was planned, since
	// moments change as clips arrive.
	Span   time.Duration
	Angles []Angle
	// Shots follow one another without a gap.
	Shots []Shot
	// Sound lies under them. Where two overlap, one fades into the other.
	Sound []Shot
}

// Shot is a stretch of a clip whose picture or sound is used from At.
type Shot struct {
	Item ItemID
	Stretch
	At time.Duration
}

// End returns when the shot ends, as At counts.
func (s Shot) End() time.Duration { return s.At + s.Length() }

// Start returns when the scene's first shot begins.
func (s Scene) Start() time.Duration { return s.Shots[0].At }

// Length returns how long the scene runs.
func (s Scene) Length() time.Duration { return s.Shots[len(s.Shots)-1].End() - s.Start() }

// Length returns how long the cut runs.
func (c Cut) Length() (length time.Duration) {
	for _, s := range c.Scenes {
		length += s.Length()
	}
	return length
}

// Items returns, once each, the items that are seen or heard in the cut.
func (c Cut) Items() (ids []ItemID) {
	for _, s := range c.Scenes {
		for _, shot := range slices.Concat(s.Shots, s.Sound) {
			ids = append(ids, shot.Item)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
