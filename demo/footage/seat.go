package footage

import (
	"fmt"
	"math"
)

// Stand is one side of the stadium.
type Stand string

// The stands. The goals are at the east and west ends.
const (
	North Stand = "North"
	South Stand = "South"
	East  Stand = "East"
	West  Stand = "West"
)

// Seat is where a guest films from.
type Seat struct {
	Stand Stand
	Row   rune    // 'A' is the front
	Along float64 // metres east or north of the middle of the stand
}

func (s Seat) String() string { return fmt.Sprintf("%s stand, row %c", s.Stand, s.Row) }

// eye returns where a phone held up at the seat is.
func (s Seat) eye() vec {
	back := float64(s.Row-'A'+1) * rowDepth
	height := boardHeight + back*rake + 2
	return map[Stand]vec{
		North: {s.Along, sideBoards + back, height},
		South: {s.Along, -sideBoards - back, height},
		East:  {endBoards + back, s.Along, height},
		West:  {-endBoards - back, s.Along, height},
	}[s.Stand]
}

// Where the centre spot is. The stadium stands on London's Hackney Marshes.
const (
	CentreLat = 51.5565
	CentreLon = -0.0295
)

// Place puts the seat on the globe.
func (s Seat) Place() (lat, lon float64) {
	const metresInDegree = 111_195
	eye := s.eye()
	return CentreLat + eye.y/metresInDegree, CentreLon + eye.x/metresInDegree/math.Cos(CentreLat*math.Pi/180)
}
