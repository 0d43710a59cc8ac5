package look

// What a Distance means. Unrelated pictures are seldom under 400.
const (
	// Copy covers resizing and recompression.
	Copy = 30
	// Close covers a light crop, and the next shot of a burst.
	Close = 160
	// Alike covers a heavy crop, and the same view a few seconds later.
	Alike = 330
)

// Probe compares one picture with many. It also knows the picture on its side
// and upside down, as a copy is that has lost its EXIF orientation.
type Probe struct {
	sketches [4]Sketch
	shapes   [4]amplitudes
}

// NewProbe returns the Probe of a picture.
func NewProbe(l Look) *Probe {
	p := &Probe{[4]Sketch{l.Sketch}, [4]amplitudes{l.Shape.decode()}}
	for i := range 3 {
		p.sketches[i+1], p.shapes[i+1] = p.sketches[i].turned(), p.shapes[i].turned()
	}
	return p
}

const (
	// turnCost favours what is the same way up.
	turnCost = 8
	// mismatchCost is what two unrelated shapes add to a distance.
	mismatchCost = 400
)

// Rough returns a lower bound of Distance that takes only nanoseconds. It gives
// up, with some value that is not under limit, once it cannot be under limit.
func (p *Probe) Rough(s *Sketch, limit int) int {
	spread := p.sketches[0].spreadFrom(s)
	if spread >= limit {
		return spread
	}
	t := &p.sketches
	turned := min(t[1].layoutFrom(s), t[2].layoutFrom(s), t[3].layoutFrom(s))
	return spread + min(t[0].layoutFrom(s), turned+turnCost)
}

// Distance says how unlike the Probe's picture another is. The same picture is at 0.
func (p *Probe) Distance(l *Look) float64 {
	shape := l.Shape.decode()
	upright := p.sketches[0].Distance(&l.Sketch)
	least := float64(upright) + mismatchCost*unlike(&p.shapes[0], &shape)
	for i := 1; i < len(p.sketches); i++ {
		if rough := p.sketches[i].Distance(&l.Sketch); rough <= upright {
			least = min(least, float64(rough+turnCost)+mismatchCost*unlike(&p.shapes[i], &shape))
		}
	}
	return least
}
