package footage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Fan is someone who films nothing, and whose phone only keeps a log. They walk
// in along their stand, sit, and jump when their team scores.
type Fan struct {
	Seat    Seat
	Arrived time.Time
	Cheers  []time.Time
}

// Log returns the fan's accelerometer, position and Wi-Fi signal as plain CSV.
func (f Fan) Log(seed uint64, until time.Time) []byte {
	const (
		hertz, gravity = 16, 9.81
		walk, pace     = 130.0, 0.55 // seconds, and metres a second in a crowd
		cheer          = 40 * time.Second
	)
	random, log := rand.New(rand.NewPCG(seed, 0)), []byte("time,x,y,z,lat,lon,accuracy,rssi\n")
	for i := range int(until.Sub(f.Arrived).Seconds()) * hertz {
		second, at := float64(i)/hertz, f.Seat
		now, up := f.Arrived.Add(time.Duration(i)*time.Second/hertz), gravity+0.1*random.NormFloat64()
		if second < walk {
			at.Along -= math.Copysign(pace*(walk-second), at.Along)
			up += 2 * math.Sin(2*math.Pi*1.6*second)
		}
		for _, goal := range f.Cheers {
			if !now.Before(goal) && now.Sub(goal) < cheer { // in the air for half of each jump
				up = max(0, math.Pi*gravity*math.Sin(2*math.Pi*1.8*second))
			}
		}
		log = fmt.Appendf(log, "%.3f,0,0,%.2f", float64(now.UnixMilli())/1000, up)
		if i%(5*hertz) == 0 {
			// The one access point is in the middle of the south stand.
			lat, lon := at.Place()
			apart := at.eye().plus(Seat{Stand: South, Row: 'M'}.eye().times(-1))
			log = fmt.Appendf(log, ",%.6f,%.6f,5,%.0f", lat, lon, -48-0.35*math.Hypot(apart.x, apart.y)+2*random.NormFloat64())
		}
		log = append(log, '\n')
	}
	return log
}
