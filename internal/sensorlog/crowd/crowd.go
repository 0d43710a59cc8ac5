// Package crowd is the job behind the crowd maps. Its map turns a phone's log
// into one coarse reading a minute, and its reduce adds readings up in fixed
// cells, so that what is kept says how many were where and never who.
package crowd

import (
	"math"
	"time"

	"hyraxtube/internal/media"
)

const (
	// Fewest is how many phones stand behind any figure, and behind any change in one.
	Fewest = 5
	// CellSide is in metres.
	CellSide = 25
	// MaxVenue is the radius, in metres, past which a venue would take in people's homes.
	MaxVenue = 2000
)

// Sensor is what a layer of the map shows.
type Sensor int

// The sensors. Their numbers are stored data.
const (
	Density Sensor = iota
	Signal
	Speed
	Jumping
	Sensors
)

var sensors = [Sensors]struct {
	name, unit  string
	least, most int16   // in steps
	steps       float64 // in one unit
}{
	Density: {"density", "phones in a cell", 1, 1, 1},
	Signal:  {"signal", "dBm", -120, -1, 1},
	Speed:   {"speed", "m/s", 0, 250, 10},
	Jumping: {"jumping", "% of the time", 0, 100, 1},
}

func (s Sensor) String() string { return sensors[s].name }

// Unit returns what the sensor's figures are in.
func (s Sensor) Unit() string { return sensors[s].unit }

// Minute counts minutes from 1970, by the hub's clock.
type Minute int32

// MinuteOf returns the minute that a time is in, or the nearest that there is.
func MinuteOf(t time.Time) Minute { return Minute(min(max(t.Unix()/60, 0), math.MaxInt32)) }

// Start returns when the minute begins.
func (m Minute) Start() time.Time { return time.Unix(int64(m)*60, 0).UTC() }

// Cell is a square of a grid that covers the globe. The grid owes nothing to
// the venue, so nobody can shift it to tell two phones apart.
type Cell struct{ Row, Col int32 }

// cellHeight is in degrees.
const cellHeight = CellSide / media.EarthRadius * 180 / math.Pi

// CellAt returns the cell that a point is in.
func CellAt(p media.Point) Cell {
	c := Cell{Row: int32(math.Floor(p.Lat / cellHeight))}
	c.Col = int32(math.Floor(p.Lon / c.width()))
	return c
}

// width is in degrees. It is the same through each degree of latitude, so that columns line up.
func (c Cell) width() float64 {
	band := min(max(math.Floor((float64(c.Row)+0.5)*cellHeight), -90), 89) + 0.5
	return cellHeight / math.Cos(band*math.Pi/180)
}

// Corner returns the point that lies given shares of the way north and east across the cell.
func (c Cell) Corner(north, east float64) media.Point {
	return media.Point{Lat: (float64(c.Row) + north) * cellHeight, Lon: (float64(c.Col) + east) * c.width()}
}

// In reports whether a cell's middle is in an area, or the area's is in the
// cell. A cell counts whole or not at all, so no edge passes between its phones.
func (c Cell) In(area media.Circle) bool {
	middle := c.Corner(0.5, 0.5)
	return middle.Valid() && area.Contains(middle) || c == CellAt(area.Point)
}

// Mappable reports whether an event with a venue, or with none, has crowd maps.
func Mappable(venue *media.Circle) bool { return venue != nil && venue.Radius <= MaxVenue }
