package media

import "time"

// Stretch is a part of a clip, counted from its start. For a photo it runs
// from 0 to however long the photo is shown.
type Stretch struct{ In, Out time.Duration }

// Length returns how long the stretch runs.
func (s Stretch) Length() time.Duration { return s.Out - s.In }

// Mark is an instant of which a broadcaster wants the angles.
type Mark struct {
	ID       MarkID
	Event    EventID
	At, Made time.Time
}

// Cue is a stretch of an item, or a cut, that is to go on the wall, is on it, or was.
type Cue struct {
	ID    CueID
	Event EventID
	Item  ItemID
	Guest GuestID // the item's owner
	Cut   CutID   // in place of those two
	Stretch
	Position int  // in the queue, where the lowest is first
	Auto     bool // the wall chose it, and no broadcaster
	Made     time.Time
	Began    time.Time      // zero unless it went on the wall
	Played   *time.Duration // nil until a wall has said
	Outcome  Outcome        // empty while it waits or plays
}

// Outcome is how a cue ended.
type Outcome string

// The outcomes.
const (
	Finished    Outcome = "finished"
	Stopped     Outcome = "stopped"     // by a broadcaster
	BlackedOut  Outcome = "blackout"    // while it played
	Withdrawn   Outcome = "withdrawn"   // it may no longer be shown
	Failed      Outcome = "failed"      // it could not be trimmed or played
	Interrupted Outcome = "interrupted" // no wall saw it to its end
)
