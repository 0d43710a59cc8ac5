package footage

import (
	"cmp"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
)

// formation is where a team that attacks eastwards lines up, its keeper first.
var formation = []vec{
	{x: -50.5},
	{x: -28, y: -21}, {x: -31, y: -7}, {x: -31, y: 7}, {x: -28, y: 21},
	{x: -15, y: -18}, {x: -18, y: -5}, {x: -18, y: 6}, {x: -15, y: 18},
	{x: -4, y: -10}, {x: -4, y: 10},
}

type player struct {
	team                Team
	keeper              bool
	home                vec
	shirt, shorts, skin color.RGBA
	phase               float64
	// A player who kicks the ball leaves the formation by detour to meet it.
	detour vec
	kickAt float64
}

// field brings on both teams, and gives each kick to the nearest attacker who
// has not had one.
func (p *Play) field(random *rand.Rand) {
	for _, team := range []Team{p.attack, -p.attack} {
		for i, home := range formation {
			who := player{
				team: team, keeper: i == 0, home: home.times(float64(team)),
				shirt: red, shorts: white, skin: skins[i%len(skins)], phase: 2 * math.Pi * random.Float64(),
			}
			if who.keeper {
				who.shirt, who.shorts = rgb(0xf5d90a), black
			} else if team == Blues {
				who.shirt, who.shorts = blue, rgb(0x10204a)
			}
			p.players = append(p.players, who)
		}
	}
	free := p.players[1:len(formation)]
	for _, kick := range p.touches {
		if !kick.kicked {
			continue
		}
		detour := func(who player) vec { return kick.place.minus(p.position(who, kick.at)) }
		slices.SortFunc(free, func(a, b player) int { return cmp.Compare(detour(a).length(), detour(b).length()) })
		free[0].detour, free[0].kickAt = detour(free[0]), kick.at
		free = free[1:]
	}
}

// position returns where a player stands at second t.
func (p *Play) position(who player, t float64) vec {
	action := p.action(min(t, climax+t/10))
	if who.keeper {
		return who.home.plus(vec{y: action.y / 6})
	}
	at := who.home.plus(action.times(0.4))
	if p.kind != KickOff { // both teams have moved up, and the attackers are among the defenders
		at = at.towards(action, 0.3)
		at.x = at.x*0.7 + float64(p.attack)*12
		if who.team == p.attack {
			at.x += float64(p.attack) * 15
		}
	}
	at = at.plus(vec{1.8 * math.Sin(0.7*t+who.phase), 1.8 * math.Sin(0.5*t+3*who.phase), 0})
	if p.kind == Goal && who.team == p.attack {
		at = at.towards(vec{x: float64(p.attack) * 46, y: 8}, 0.7*ease((t-climax)/6))
	}
	return at.plus(who.detour.times(bell(t-who.kickAt, 2.5)))
}

// figures returns the players and the ball at second t, the farthest from the eye first.
func (p *Play) figures(t float64, eye vec) []stroke {
	const ballRadius = 0.2 // oversized, or it would be a pixel from the far stand
	ball := p.ball(t).raised(ballRadius)
	figures := [][]stroke{{shadow(ball, ballRadius), {ball, ball, ballRadius, white, 1}}}
	for _, who := range p.players {
		figures = append(figures, p.figure(who, t))
	}
	distance := func(figure []stroke) float64 { return figure[0].from.minus(eye).length() }
	slices.SortFunc(figures, func(a, b []stroke) int { return cmp.Compare(distance(b), distance(a)) })
	return slices.Concat(figures...)
}

func (p *Play) figure(who player, t float64) []stroke {
	feet := p.position(who, t)
	velocity := p.position(who, t+0.1).minus(feet).times(10)
	forward := velocity.plus(vec{x: float64(who.team) / 2}).unit()
	stride := min(velocity.length()/8, 0.5) * math.Sin(10*t+who.phase)
	cheer := 0.0
	if who.team == p.attack {
		cheer = ease(2 * p.joy(t))
	}

	hip := feet.raised(0.95)
	neck := hip.plus(forward.times(0.1)).raised(0.55)
	strokes := []stroke{shadow(feet, 0.26)}
	for _, side := range []float64{-1, 1} {
		out, swing := forward.cross(vec{z: side}), forward.times(side*stride)
		knee := feet.plus(out.times(0.13)).plus(swing.times(0.7)).raised(0.52)
		foot := feet.plus(out.times(0.15)).plus(swing).raised(0.08)
		shoulder := neck.plus(out.times(0.22))
		hand := shoulder.plus(out.times(0.14)).minus(swing.times(0.7)).raised(1.15*cheer - 0.55)
		strokes = append(strokes,
			stroke{hip, knee, 0.09, who.skin, 1},
			stroke{knee, foot, 0.08, who.shirt, 1},
			stroke{hip, hip.towards(knee, 0.5), 0.15, who.shorts, 1},
			stroke{shoulder, hand, 0.06, who.skin, 1})
	}
	return append(strokes,
		stroke{hip.raised(0.2), neck.raised(-0.1), 0.21, who.shirt, 1},
		stroke{neck.raised(0.3), neck.raised(0.3), 0.12, black, 1},
		stroke{neck.raised(0.24), neck.raised(0.24), 0.115, who.skin, 1})
}

func shadow(of vec, size float64) stroke {
	of.z = 0
	return stroke{of, of.plus(vec{3 * size, 2 * size, 0}), size / 2, black, 0.3}
}
