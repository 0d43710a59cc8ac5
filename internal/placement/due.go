package placement

import (
	"cmp"
	"slices"

	"hyraxtube/internal/media"
)

// Due is an item that waits for its copy on the server rack.
type Due struct {
	// Urgent means that it is wanted for its own sake, and not along with everything else.
	Urgent   bool
	Demand   int
	Rated    bool
	Quality  float64
	Number   int64
	Failures int
}

// DueOf returns how an item stands in the queue.
func DueOf(it media.Item) Due {
	return Due{
		Urgent: it.Asked > 1 || it.Ordered > 1 || it.Demand > 1 || it.Uploaded, Demand: max(it.Demand, 1),
		Rated: it.Rating.Rated(), Quality: it.Rating.Quality, Number: it.Number,
	}
}

// Sooner orders items as they are copied: the urgent first and by their demand,
// then the best rated, then the earliest published. One that has failed goes
// behind those that have not, so that it holds up none of them.
func Sooner(a, b Due) int {
	return cmp.Or(cmp.Compare(a.Failures, b.Failures), trueFirst(a.Urgent, b.Urgent), cmp.Compare(b.Demand, a.Demand),
		trueFirst(a.Rated, b.Rated), cmp.Compare(b.Quality, a.Quality), cmp.Compare(a.Number, b.Number))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Lane is a kind of copy. Each has slots of its own, so none waits behind a later kind.
type Lane int

// The lanes, from the most pressing.
const (
	Handover Lane = iota // its phone is about to go
	Express              // it is Urgent
	Bulk
)

// LaneOf returns the lane of an item, given whether its phone is about to go.
func LaneOf(d Due, going bool) Lane {
	switch {
	case going:
		return Handover
	case d.Urgent:
		return Express
	}
	return Bulk
}

// Slot is a place for a copy that is under way, at one access point or at all the unknown ones.
type Slot struct {
	Rack string
	Lane Lane
	// Failing sets apart the phones whose last copy failed, which may well stall again.
	Failing bool
}

// Offer is the item that a phone would send next.
type Offer struct {
	Due
	Slot
	Phone media.PhoneID
	Item  media.ItemID
}

// Start returns the offers to take up, the most pressing first, given the slots
// that are taken. It reorders offers, and adds to taken.
//
// The airtime scheduler shares the air among the copies that have started.
// Starting only a few is what lets the best arrive first, and not all late.
func Start(offers []Offer, taken map[Slot]int) (started []Offer) {
	const perLane, handovers, phonesPerPoint = 4, 16, 64
	slices.SortFunc(offers, func(a, b Offer) int {
		return cmp.Or(cmp.Compare(a.Lane, b.Lane), Sooner(a.Due, b.Due))
	})
	unplaced := 0
	for _, o := range offers {
		if o.Rack == media.PhoneRack {
			unplaced++
		}
	}
	for _, o := range offers {
		slots := perLane
		if o.Lane == Handover {
			slots = handovers
		}
		if o.Rack == media.PhoneRack { // so many phones cannot all be at one access point
			slots *= min(1+unplaced/phonesPerPoint, 16)
		}
		if taken[o.Slot] < slots {
			taken[o.Slot]++
			started = append(started, o)
		}
	}
	return started
}
