package footage

import (
	"math"
	"math/rand/v2"
	"time"
)

// Seconds is how long every play lasts.
const Seconds = 12

// climax is the second at which a shot reaches the goal line.
const climax = 7.0

// Kind is what happens in a play.
type Kind int

// The kinds of play.
const (
	KickOff Kind = iota
	Goal
	Miss
)

// Team is a side, and the direction along the pitch in which it attacks.
type Team int

// The teams.
const (
	Reds  Team = 1
	Blues Team = -1
)

// Play is a stretch of the match.
type Play struct {
	Start   time.Time
	seed    uint64
	kind    Kind
	attack  Team
	touches []touch
	players []player
}

// touch is a point at which the ball changes course.
type touch struct {
	at     float64 // seconds into the play
	place  vec
	loft   float64 // how high the ball then rises
	kicked bool
}

// NewPlay invents a play in which one team has the ball.
func NewPlay(seed uint64, start time.Time, kind Kind, attack Team) *Play {
	p := &Play{Start: start.Truncate(time.Second), seed: seed, kind: kind, attack: attack}
	random := rand.New(rand.NewPCG(seed, 0))
	about := func(x, y float64) vec { return vec{x + 6*random.Float64() - 3, y + 6*random.Float64() - 3, 0} }

	// The moves are laid out eastwards and down the north wing, then turned.
	if kind == KickOff {
		p.touches = []touch{
			{at: 0},
			{at: 3, kicked: true},
			{at: 4.5, place: about(-12, 5), kicked: true},
			{at: 6.5, place: about(-16, -12), loft: 4, kicked: true},
			{at: 9.5, place: about(6, -20), kicked: true},
			{at: Seconds, place: about(14, -4)},
		}
	} else {
		shot, rest := vec{goalLine, -2.6, 1.5}, vec{goalLine + 1.8, -3, 0}
		if kind == Miss {
			shot, rest = vec{goalLine, -5.5, 2}, vec{endBoards - 0.5, -9, 0}
		}
		p.touches = []touch{
			{at: 0, place: about(18, -8), kicked: true},
			{at: 2, place: about(26, 5), kicked: true},
			{at: 4.2, place: about(41, 19), loft: 4, kicked: true},
			{at: climax - 0.7, place: about(41, 1), loft: 0.5, kicked: true},
			{at: climax, place: shot},
			{at: climax + 0.5, place: rest},
		}
	}
	wing := float64(1 - 2*random.IntN(2))
	for i := range p.touches {
		p.touches[i].place.x *= float64(attack)
		p.touches[i].place.y *= wing
	}
	p.field(random)
	return p
}

// ball returns where the ball is at second t.
func (p *Play) ball(t float64) vec {
	from := p.touches[0]
	for _, to := range p.touches[1:] {
		if t < to.at {
			share := max(0, (t-from.at)/(to.at-from.at))
			return from.place.towards(to.place, share).raised(4 * from.loft * share * (1 - share))
		}
		from = to
	}
	return from.place
}

// action returns where eyes and players are drawn at second t: the ball's
// place on the ground, with its turns smoothed out.
func (p *Play) action(t float64) vec {
	var sum vec
	var weight float64
	for dt := -3.0; dt <= 3; dt += 0.25 {
		w := bell(dt, 1.5)
		sum, weight = sum.plus(p.ball(t+dt).times(w)), weight+w
	}
	return vec{sum.x / weight, sum.y / weight, 0}
}

// joy is 0 until a goal goes in, then 1, and fades as the crowd settles.
func (p *Play) joy(t float64) float64 {
	if p.kind != Goal {
		return 0
	}
	return ease((t-climax)/0.4) * math.Exp(-max(0, t-climax-2)/4)
}
