package airtime

import (
	"time"

	"hyraxtube/internal/media"
)

// A device whose access point is unknown, as every browser's is, is still at
// one. So each known one is taken to have an even share of those devices, and
// they to be beside the average known one. At a party with one access point that
// is exact; at a stadium with hundreds, one upload holds back nobody's copies.

// guess sets what a cell is likely to share its air with.
func (s *Scheduler) guess(c *cell, now time.Time) {
	var others [classes]int
	weight := 1
	if c.rack == media.PhoneRack {
		weight = c.limits().points
		for _, known := range s.cells {
			if known != c {
				known.addSenders(&others, now)
			}
		}
	} else if unknown := s.cells[media.PhoneRack]; unknown != nil {
		unknown.addSenders(&others, now)
	}
	points := 1
	if s.AccessPoints != nil {
		points = max(s.AccessPoints(), 1)
	}
	for class, devices := range others {
		c.load[class].likely = devices * weight / points
	}
}

// addSenders counts a transfer that is between two turns as one that is sending.
func (c *cell) addSenders(sum *[classes]int, now time.Time) {
	for class := range classes {
		if devices := c.load[class].uplinks; devices > 0 {
			sum[class] += devices
		} else if now.Sub(c.ended[class]) < linger {
			sum[class]++
		}
	}
}
