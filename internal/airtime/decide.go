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
	// backgroundBytes bounds the bytes in flight for hand-overs and the background.
	backgroundBytes int64
}

var onePoint = limits{points: 1, uplinks: 4, backgroundUplinks: 2, backgroundBytes: 8 << 20}

// unknownPoints returns the limits for the devices whose access point is not
// known, given how many have or want a turn. They may share one or each have
// their own, so they count as a generous one for every 64.
func unknownPoints(devices int) limits {
	n := min(1+devices/64, 64)
	return limits{points: n, uplinks: 16 * n, backgroundUplinks: 4 * n, backgroundBytes: 16 << 20 * int64(n)}
}

// load is what is in flight at an access point, by class, stalled turns left out.
type load [classes]struct {
	turns   int
	uplinks int // devices whose most urgent turn from them is of this class
	bytes   int64
	// lingering means that a turn has just ended, and its transfer may be about to ask again.
	lingering bool
	// resting means that the class has had its share of the time for now.
	resting bool
}

// candidate is a request that is waiting.
type candidate struct {
	Request
	waited time.Duration
	// sending is the most urgent class that its device is sending for, or classes if none.
	sending Class
}

type verdict int

const (
	start     verdict = iota
	wait              // and so do those behind it in its class
	letOthers         // its own device is busy, which is no reason for the rest to wait
)

const (
	// patience is how long a request gives way before it may claim its class's share.
	patience = 500 * time.Millisecond
	// longestRest bounds the time for which a class, or a device's request, is passed over.
	longestRest = 15 * time.Second
)

// decide says whether a request may start. Nothing of a later class enters into
// it, so that nobody queues behind what matters less.
func decide(c candidate, now load, most limits) verdict {
	var ahead int // devices that are sending for earlier classes
	var lingering bool
	for _, earlier := range now[:c.Class] {
		ahead, lingering = ahead+earlier.uplinks, lingering || earlier.lingering
	}
	own := now[c.Class]
	newUplink := !c.ToPhone && c.sending > c.Class
	givesWay := c.Class > Viewer

	full := newUplink && ahead+own.uplinks >= most.uplinks ||
		newUplink && c.Class == Background && own.uplinks >= most.backgroundUplinks ||
		c.Class >= Handover && own.turns > 0 && own.bytes+c.Bytes > most.backgroundBytes
	hushed := givesWay && (ahead >= most.points || lingering && ahead+1 >= most.points)
	starved := c.waited >= patience && own.turns < most.points && !own.resting
	switch {
	case (full || hushed) && !starved:
		return wait
	case givesWay && c.sending < c.Class && c.waited < longestRest:
		return letOthers
	}
	return start
}

// rest returns how long a class that is giving way stays off the air after a
// turn. The background gets a ninth of one uplink's time, and the others half.
func rest(class Class, turn time.Duration, most limits) time.Duration {
	if class == Background {
		turn *= 8
	}
	return min(turn/time.Duration(most.points), longestRest)
}
