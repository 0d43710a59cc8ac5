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
	watchedSince  time.Time   // when the others last began to give way to viewers
	review        *time.Timer // runs for as long as the cell is in use
}

// station is one device's part in a cell.
type station struct {
	turns   int          // waiting or in flight
	sending [classes]int // the turns from it that count
	watched time.Time    // when the last of those that was urgent ended
}

// class returns the most urgent that the station is sending for, or classes if none.
func (s *station) class() Class {
	if i := slices.IndexFunc(s.sending[:], func(turns int) bool { return turns > 0 }); i >= 0 {
		return Class(i)
	}
	return classes
}

func (s *station) isWatched(now time.Time) bool {
	return s.class().Urgent() || now.Sub(s.watched) < linger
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
		c.ended[class] = now
		if rested := now.Add(c.limits().shares[class].restAfter(now.Sub(t.since))); rested.After(c.rested[class]) {
			c.rested[class] = rested
		}
		if class.Urgent() {
			t.station.watched = now
		}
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
