package airtime

import "time"

// load is what is in flight at an access point, by class, stalled turns left out.
type load [classes]struct {
	turns   int
	uplinks int // devices whose most urgent turn from them is of this class
	bytes   int64
	// likely is how many devices of another cell are probably sending for it here.
	likely int
	// lingering means that a turn has just ended, and its transfer may be about to ask again.
	lingering bool
	// resting means that the class has had its share of the time for now.
	resting bool
}

// ahead returns how many devices are sending for the classes before one, and
// whether those and the likely ones are enough for it to give way.
func (l *load) ahead(class Class, most limits) (devices int, enough bool) {
	var likely, lingering int
	for _, earlier := range l[:class] {
		if devices, likely = devices+earlier.uplinks, likely+earlier.likely; earlier.lingering {
			lingering = 1
		}
	}
	return devices, devices+likely+lingering >= most.points
}

// watched reports whether the others must give way to cues and viewers.
func (l *load) watched(most limits) bool {
	_, enough := l.ahead(Viewer+1, most)
	return enough
}

// candidate is a request that is waiting.
type candidate struct {
	Request
	waited time.Duration
	// sending is the most urgent class that its device is sending for, or classes if none.
	sending Class
	// deviceWatched means that its device is sending for a viewer, or was a moment ago.
	deviceWatched bool
}

type verdict int

const (
	start     verdict = iota
	wait              // and so do those behind it in its class
	letOthers         // its own device is busy, which is no reason for the rest to wait
)

// decide says whether a request may start, given for how long viewers have been
// on the air. Nothing of a later class enters into it, so that nobody queues
// behind what matters less.
func decide(c candidate, now *load, watchedFor time.Duration, most limits) verdict {
	ahead, givesWay := now.ahead(c.Class, most)
	own, share := now[c.Class], most.shares[c.Class]
	newUplink := !c.ToPhone && c.sending > c.Class

	var room bool
	switch {
	case c.Class.Urgent() || !givesWay:
		room = !newUplink || ahead+own.uplinks < most.uplinks
	case now.watched(most) && (watchedFor < share.patience || own.resting):
	case c.ToPhone:
		room = own.turns < share.devices
	default:
		room = !newUplink || own.uplinks < share.devices
	}
	switch {
	case !room,
		c.Class == Background && newUplink && own.uplinks >= most.backgroundUplinks,
		c.Class >= Handover && own.turns > 0 && own.bytes+c.Bytes > most.backgroundBytes:
		return wait
	case !c.Class.Urgent() && (c.deviceWatched || c.sending < c.Class) && c.waited < longestRest:
		return letOthers
	}
	return start
}
