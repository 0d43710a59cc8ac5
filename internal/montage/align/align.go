// Package align places clips on one timeline, from their clocks and from the
// lags at which pairs of them sound alike.
package align

import (
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

const (
	// Slack is how far apart two clocks may be. Each may be 10 s wrong, and a
	// file gives its time in whole seconds.
	Slack = 25 * time.Second
	// tolerance is how far two accounts of one offset may differ and still agree.
	tolerance = 50 * time.Millisecond
)

// Clip is a video or a sound, as its owner describes it.
type Clip struct {
	Guest  media.GuestID
	Clock  time.Duration // when it began, from any origin that all clips share
	Length time.Duration
}

// Link says that the clip with index B began Lag after the one with index A.
type Link struct {
	A, B int
	Lag  time.Duration
}

// Place is where a clip lies.
type Place struct {
	Start time.Duration
	// Group is the same for clips that are aligned with each other. It is 0 for
	// one that is aligned with none, which keeps its clock's time.
	Group int
}

// Solve places clips, which come in the order of their publication.
//
// A link may be wrong, by chance or because a clip was edited or its signature
// forged. So each guest has one voice however many clips they have, a clip goes
// where most voices put it, and between equals the earlier published prevails.
func Solve(clips []Clip, links []Link) []Place {
	s := solver{
		clips: clips, edges: make([][]edge, len(clips)), places: make([]Place, len(clips)),
		claims: make([][]*claim, len(clips)), entered: make([]time.Duration, len(clips)),
	}
	for _, l := range links {
		s.edges[l.A] = append(s.edges[l.A], edge{l.B, l.Lag})
		s.edges[l.B] = append(s.edges[l.B], edge{l.A, -l.Lag})
	}
	for i, c := range clips {
		s.places[i].Start = c.Clock
		slices.SortFunc(s.edges[i], func(a, b edge) int { return a.to - b.to })
	}
	s.doubted = s.doubts()
	for _, doubted := range []bool{false, true} {
		for first := range clips {
			if len(s.edges[first]) > 0 && s.doubted[first] == doubted && s.places[first].Group == 0 {
				s.settle(s.grow(first))
			}
		}
	}
	return s.places
}

// edge is a link as one of its clips sees it.
type edge struct {
	to  int
	lag time.Duration
}

type solver struct {
	clips   []Clip
	edges   [][]edge // by clip, as are the rest
	places  []Place
	doubted []bool
	claims  [][]*claim
	// entered is the error of a clip's clock or, if only its owner's other clips
	// placed it, of the first of those.
	entered []time.Duration
}

func agree(a, b time.Duration) bool { return (a - b).Abs() <= tolerance }

// settle evens out the small errors of a group's links, and then moves the
// group to where the middle one of its guests' clocks says.
func (s *solver) settle(group []int) {
	if len(group) == 1 {
		s.places[group[0]].Group = 0
		return
	}
	const sweeps = 4
	for range sweeps {
		for _, i := range group {
			s.places[i].Start += s.pull(i)
		}
	}
	byGuest := map[media.GuestID][]time.Duration{}
	for _, i := range group {
		byGuest[s.clips[i].Guest] = append(byGuest[s.clips[i].Guest], s.clips[i].Clock-s.places[i].Start)
	}
	var shifts []time.Duration
	for own := range maps.Values(byGuest) {
		shifts = append(shifts, median(own))
	}
	shift := median(shifts)
	for _, i := range group {
		s.places[i].Start += shift
	}
}

// pull returns the mean of how far the links that agree with a clip's place would move it.
func (s *solver) pull(i int) time.Duration {
	var sum time.Duration
	voices := make([]media.GuestID, 0, maxVoices)
	for _, e := range s.edges[i] {
		other, guest := s.places[e.to], s.clips[e.to].Guest
		if other.Group == s.places[i].Group && !s.doubted[e.to] && agree(other.Start-e.lag, s.places[i].Start) &&
			len(voices) < maxVoices && !slices.Contains(voices, guest) {
			sum, voices = sum+other.Start-e.lag-s.places[i].Start, append(voices, guest)
		}
	}
	return sum / time.Duration(max(len(voices), 1))
}

func median(values []time.Duration) time.Duration {
	slices.Sort(values)
	low, high := values[(len(values)-1)/2], values[len(values)/2]
	return low + (high-low)/2
}
