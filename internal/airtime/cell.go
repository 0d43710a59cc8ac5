package airtime

import (
	"container/list"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// linger is longer than a transfer takes between one turn and asking for the next.
const linger = 50 * time.Millisecond

// cell is the turns at one access point, or at all the unknown ones. Its sums
// are kept up as turns come and go, so a decision costs the same at any size.
type cell struct {
	rack     string
	waiting  [classes]list.List // of *Turn, the oldest first
	flying   map[*Turn]struct{}
	stations map[stationID]*station // those that have or want a turn
	load     load
	// ended is when each class's latest turn did, and rested when its rest is over.
	ended, rested [classes]time.Time
	review        *time.Timer // runs for as long as the cell is in use
}

// station is one device's part in a cell.
type station struct {
	turns   int          // waiting or in flight
	sending [classes]int // the turns from it that count
}

// class returns the most urgent that the station is sending for, or classes if none.
func (s *station) class() Class {
	if i := slices.IndexFunc(s.sending[:], func(turns int) bool { return turns > 0 }); i >= 0 {
		return Class(i)
	}
	return classes
}

func newCell(rack string) *cell {
	return &cell{rack: rack, flying: map[*Turn]struct{}{}, stations: map[stationID]*station{}}
}

func (c *cell) limits() limits {
	if c.rack == media.PhoneRack {
		return unknownPoints(len(c.stations))
	}
	return onePoint
}

// add puts a turn at the back of its class's queue.
func (c *cell) add(t *Turn) {
	id := t.request.station()
	if c.stations[id] == nil {
		c.stations[id] = new(station)
	}
	t.cell, t.station = c, c.stations[id]
	t.station.turns++
	t.place = c.waiting[t.request.Class].PushBack(t)
}

// remove takes out a turn, whether or not it has started.
func (c *cell) remove(t *Turn, now time.Time) {
	class := t.request.Class
	if t.place != nil {
		c.waiting[class].Remove(t.place)
	} else if delete(c.flying, t); t.counted {
		c.count(t, false)
		c.ended[class], c.rested[class] = now, now.Add(rest(class, now.Sub(t.since), c.limits()))
	}
	if t.station.turns--; t.station.turns == 0 {
		delete(c.stations, t.request.station())
	}
}

// count puts a turn into the load, or takes it out.
func (c *cell) count(t *Turn, counted bool) {
	if t.counted == counted {
		return
	}
	class, n := t.request.Class, -1
	if t.counted = counted; counted {
		n = 1
	}
	c.load[class].turns += n
	c.load[class].bytes += int64(n) * t.request.Bytes
	if t.request.ToPhone {
		return
	}
	if before := t.station.class(); before < classes {
		c.load[before].uplinks--
	}
	t.station.sending[class] += n
	if after := t.station.class(); after < classes {
		c.load[after].uplinks++
	}
}

// dispatch starts every turn that may start.
func (c *cell) dispatch(now time.Time) {
	for class := range classes {
		c.load[class].lingering, c.load[class].resting = now.Sub(c.ended[class]) < linger, now.Before(c.rested[class])
		for place := c.waiting[class].Front(); place != nil; {
			t := place.Value.(*Turn)
			place = place.Next()
			switch decide(candidate{t.request, now.Sub(t.since), t.station.class()}, c.load, c.limits()) {
			case start:
				c.start(t, now)
			case wait:
				place = nil
			case letOthers:
			}
		}
	}
}

func (c *cell) start(t *Turn, now time.Time) {
	c.waiting[t.request.Class].Remove(t.place)
	t.place, t.since, t.stirred, c.flying[t] = nil, now, now, struct{}{}
	c.count(t, true)
	close(t.started)
}

// recount stops counting the turns that have stalled, and counts again those that have recovered.
func (c *cell) recount(now time.Time) {
	for t := range c.flying {
		c.count(t, !t.stalled(now))
	}
}
