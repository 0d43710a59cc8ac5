package airtime

import "time"

// dispatch starts every turn that may start.
func (c *cell) dispatch(now time.Time) {
	most := c.limits()
	for class := range classes {
		c.load[class].lingering, c.load[class].resting = now.Sub(c.ended[class]) < linger, now.Before(c.rested[class])
	}
	if !c.load.watched(most) {
		c.watchedSince = now
	}
	for class := range classes {
		for place := c.waiting[class].Front(); place != nil; {
			t := place.Value.(*Turn)
			place = place.Next()
			waiting := candidate{t.request, now.Sub(t.since), t.station.class(), t.station.isWatched(now)}
			switch decide(waiting, &c.load, now.Sub(c.watchedSince), most) {
			case start:
				c.start(t, now, most)
			case wait:
				place = nil
			case letOthers:
			}
		}
	}
}

func (c *cell) start(t *Turn, now time.Time, most limits) {
	c.waiting[t.request.Class].Remove(t.place)
	t.place, t.since, t.stirred, c.flying[t] = nil, now, now, struct{}{}
	c.count(t, true)
	close(t.started)
	if t.request.Class.Urgent() {
		c.displace(t, c.load.watched(most))
	}
}

// inPipe is what a phone has handed to its kernel and its radio, and will send
// whatever it is told. Cutting short a turn that has less to go only wastes that.
const inPipe = 96 << 10

// displace asks the background to clear the way for a viewer's turn: on its
// device, or everywhere. What is on its way of the viewer's own item is welcome.
func (c *cell) displace(by *Turn, everywhere bool) {
	for t := range c.flying {
		inTheWay := (everywhere || t.station == by.station) && t.request.Item != by.request.Item && t.request.Bytes-t.moved > inPipe
		isShare := t.since.After(c.watchedSince)
		if t.displaced != nil && inTheWay && !isShare {
			t.displaced()
			t.displaced = nil
		}
	}
}

// recount stops counting the turns that have stalled, and counts again those that have recovered.
func (c *cell) recount(now time.Time) {
	for t := range c.flying {
		c.count(t, !t.stalled(now))
	}
}
