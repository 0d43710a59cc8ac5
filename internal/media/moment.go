package media

import "time"

// Moment is a stretch of time that several guests filmed at once. It is made
// only of items that the whole event may see, so it is the same for everyone.
type Moment struct {
	ID         MomentID
	Event      EventID
	Name       string // an organiser's, or empty
	Start, End time.Time
	Guests     int     // how many have an angle
	Rank       int     // among the event's moments; the top one has 1
	Angles     []Angle // the best first
}

// Angle is a video or a sound clip, placed in time against a moment or another item.
type Angle struct {
	Item ItemID
	// Offset is how long after the moment or the item it starts, and is
	// negative if it starts before.
	Offset time.Duration
	// Aligned means that the offset comes from sound, and not from a clock.
	Aligned bool
}
