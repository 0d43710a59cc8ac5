package main

import (
	"math/rand/v2"
	"time"

	"hyraxtube/demo/footage"
)

// A habit is how a guest takes part.
type habit int

const (
	logs    habit = iota // runs the agent, with a sensor log
	noLog                // runs the agent alone, so clips are rated from their picture
	leaves               // as logs, but goes home and takes the originals along
	uploads              // uses a browser
)

type guest struct {
	footage.Camera
	habit habit

	token string // a browser's credential
	leave func() // stops a phone's agent
}

func newGuests() []*guest {
	const landscape, portrait = false, true
	sits := func(stand footage.Stand, row rune, along float64, portrait bool, span, shake float64, h habit) *guest {
		seat := footage.Seat{Stand: stand, Row: row, Along: along}
		return &guest{Camera: footage.Camera{Seat: seat, Portrait: portrait, Span: span, Shake: shake}, habit: h}
	}
	guests := []*guest{
		sits(footage.South, 'W', 0, landscape, 48, 0.04, logs),
		sits(footage.North, 'F', 30, landscape, 34, 0.25, logs),
		sits(footage.East, 'P', 12, portrait, 36, 0.5, logs),
		sits(footage.South, 'C', 38, portrait, 32, 1.3, logs),
		sits(footage.West, 'T', -10, landscape, 36, 0.7, logs),
		sits(footage.North, 'R', -28, landscape, 42, 0.3, noLog),
		sits(footage.West, 'M', 18, portrait, 36, 0.9, leaves),
		sits(footage.South, 'K', -22, landscape, 38, 0.4, uploads),
	}
	for i, seconds := range []time.Duration{0, 2, -1, 3, 0, -2, 1, -3} {
		guests[i].Ahead = seconds * time.Second
	}
	return guests
}

// A shot is one item to be: a guest's take, and what a browser guest says about it.
type shot struct {
	footage.Take
	by      *guest
	caption string
}

const eventName = "Reds v Blues"

// matchSoFar is how long ago the match began when the demo starts.
const matchSoFar = 40 * time.Minute

// script is the match so far. In a moment most guests film; otherwise few do.
var script = []struct {
	minute        time.Duration
	kind          footage.Kind
	attack        footage.Team
	clips, photos int
	caption       string
}{
	{0, footage.KickOff, footage.Reds, 5, 2, "Kick-off, and the ground is full"},
	{6, footage.Miss, footage.Blues, 1, 1, ""},
	{13, footage.Goal, footage.Reds, 8, 0, "Goal! Reds lead 1–0 from a cross"},
	{21, footage.Miss, footage.Reds, 0, 3, "Just wide of the post"},
	{28, footage.Miss, footage.Blues, 1, 1, ""},
	{37, footage.Goal, footage.Blues, 6, 2, "Goal for the Blues, 1–1"},
}

// firstHalf returns what the guests have shot since kick-off.
func firstHalf(random *rand.Rand, guests []*guest, kickOff time.Time) (shots []shot) {
	for _, s := range script {
		play := footage.NewPlay(random.Uint64(), kickOff.Add(s.minute*time.Minute), s.kind, s.attack)
		shots = append(shots, cover(random, play, guests, s.clips, s.photos, s.caption)...)
	}
	return append(shots, burst(random, guests[0], kickOff.Add(17*time.Minute))...)
}

// burst is three photos in a row, of a kick-off that has yet to be taken.
func burst(random *rand.Rand, g *guest, at time.Time) (shots []shot) {
	play := footage.NewPlay(random.Uint64(), at, footage.KickOff, footage.Blues)
	for second := range 3 {
		shots = append(shots, shot{Take: footage.Take{Camera: g.Camera, Play: play, From: second, To: second}, by: g})
	}
	return shots
}

// cover picks who films a play, and when each starts and stops. Only a browser
// can caption an item, so a browser guest always gets a play that has a caption.
func cover(random *rand.Rand, play *footage.Play, guests []*guest, clips, photos int, caption string) (shots []shot) {
	var picked []*guest
	for _, i := range random.Perm(len(guests)) {
		if g := guests[i]; g.habit != uploads {
			picked = append(picked, g)
		} else if caption != "" {
			picked = append([]*guest{g}, picked...)
		}
	}
	for i, g := range picked[:clips+photos] {
		take := footage.Take{Camera: g.Camera, Play: play, From: 1 + random.IntN(4), To: footage.Seconds - random.IntN(4)}
		if i >= clips {
			take.From = 3 + random.IntN(6)
			take.To = take.From
		}
		shots = append(shots, shot{take, g, caption})
	}
	return shots
}
