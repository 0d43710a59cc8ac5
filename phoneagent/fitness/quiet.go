package fitness

import (
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logstore"
)

const (
	// leapAfter is the least time between reports that only a large change of reading calls for.
	leapAfter = 30 * time.Second
	// driftAfter is the same for a small change, and so the most by which the hub's figures lag.
	driftAfter = 2 * time.Minute
)

// steadied returns a battery reading without its jitter. A battery that is not
// charging does not rise, and one that hovers at its floor must not start and
// stop the phone with every reading. A status takes 0 for unknown, so flat is 1.
func steadied(before, now logstore.Battery) logstore.Battery {
	const jitter = 2
	now.Percent = max(1, min(now.Percent, 100))
	if rise := now.Percent - before.Percent; before.Percent > 0 && !now.Charging && rise > 0 && rise <= jitter {
		now.Percent = before.Percent
	}
	return now
}

// matters reports whether a status is worth sending to a hub that was told another some time ago.
func matters(told, now phonelink.Status, ago time.Duration) bool {
	const batteryStep, signalStep = 5, 10
	apart := func(a, b, step int) bool { return a != b && max(a-b, b-a) >= step }
	switch {
	case told == now:
		return false
	case gist(told) != gist(now), now.Low() && told.Battery != now.Battery:
		return true
	case apart(told.Battery, now.Battery, batteryStep), apart(told.Signal, now.Signal, signalStep),
		apart(told.LinkSpeed, now.LinkSpeed, min(told.LinkSpeed, now.LinkSpeed)): // doubled or halved
		return ago >= leapAfter
	}
	return ago >= driftAfter
}

// gist returns a status with each reading reduced to whether it is known.
func gist(s phonelink.Status) phonelink.Status {
	for _, reading := range []*int{&s.Battery, &s.Signal, &s.LinkSpeed} {
		if *reading != 0 {
			*reading = 1
		}
	}
	return s
}
