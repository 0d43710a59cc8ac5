package airtime

import "time"

// limits is what one access point is asked to carry.
type limits struct {
	// points is how many access points this stands for. It takes as many more
	// urgent senders to make a class give way.
	points int
	// uplinks bounds the devices that send at once, and backgroundUplinks those
	// of them that send for nobody who is waiting.
	uplinks, backgroundUplinks int
	// backgroundBytes bounds the bytes in flight for hand-overs, and for the background.
	backgroundBytes int64
	shares          [classes]share
}

// share is what a class keeps while it gives way, so that it is never starved.
type share struct {
	devices int
	// If it is to viewers that it gives way, it has nothing until they have been
	// on the air for patience, and then rests for rest times as long as each turn.
	patience time.Duration
	rest     int
}

// head is long enough for a viewer's first chunk to cross a 1 Mbit/s uplink.
const head = 3 * time.Second

var onePoint = limits{
	points: 1, uplinks: 4, backgroundUplinks: 2, backgroundBytes: 8 << 20,
	shares: [classes]share{Upload: {1, 0, 1}, Export: {1, 0, 1}, Handover: {1, 0, 1}, Background: {1, head, 8}},
}

// unknownPoints returns the limits for the devices whose access point is not
// known, given how many have or want a turn. They may share one or each have
// their own, so they count as a generous one for every 64.
func unknownPoints(devices int) limits {
	n := min(1+devices/64, 64)
	return limits{
		points: n, uplinks: 32 * n, backgroundUplinks: 8 * n, backgroundBytes: 32 << 20 * int64(n),
		shares: [classes]share{Upload: {8 * n, 0, 1}, Export: {4 * n, 0, 1}, Handover: {4 * n, 0, 1}, Background: {2 * n, head, 4}},
	}
}

// longestRest bounds the time for which a class, or a device's request, is passed over.
const longestRest = 15 * time.Second

// restAfter returns how long the class stays off the air after a turn, if there are viewers.
func (s share) restAfter(turn time.Duration) time.Duration {
	return min(turn*time.Duration(s.rest), longestRest)
}
