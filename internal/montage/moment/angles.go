package moment

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// unrated is the quality that a clip is taken to have until it is measured.
const unrated = 40

// Angle is a clip's part in a moment.
type Angle struct {
	Clip int // its index
	// Aligned is true of the angles in the group that the most guests are in.
	Aligned bool
	worth   float64
}

// Rank sorts the angles of a span: videos before sounds, the aligned before the
// rest, and then by the sum of their quality over the span.
func Rank(angles []Angle, clips []Clip, over Span) {
	tier := func(a Angle) (tier int) {
		if clips[a.Clip].Kind != media.Video {
			tier += 2
		}
		if !a.Aligned {
			tier++
		}
		return tier
	}
	for i, a := range angles {
		angles[i].worth = worth(clips[a.Clip], over)
	}
	slices.SortFunc(angles, func(a, b Angle) int {
		return cmp.Or(tier(a)-tier(b), cmp.Compare(b.worth, a.worth), a.Clip-b.Clip)
	})
}

func worth(c Clip, over Span) (sum float64) {
	overall := c.Rating.Quality
	if !c.Rating.Rated() {
		overall = unrated
	}
	from, to := max(over.Start-c.Start, 0), min(over.End, c.End)-c.Start
	sum = overall * max(to-from, 0).Seconds()
	for i := from / time.Second; int(i) < len(c.Rating.Curve) && i*time.Second < to; i++ {
		if quality := c.Rating.Curve[i]; quality != media.Unmeasured {
			sum += (float64(quality) - overall) * Span{from, to}.Overlap(Span{i * time.Second, (i + 1) * time.Second}).Seconds()
		}
	}
	return sum
}

func markAligned(angles []Angle, clips []Clip) {
	groups := map[int][]Angle{}
	for _, a := range angles {
		if group := clips[a.Clip].Group; group != 0 {
			groups[group] = append(groups[group], a)
		}
	}
	chosen, most := 0, 0
	for group, members := range groups {
		if guests := guestsOf(members, clips); len(members) > 1 && (guests > most || guests == most && group < chosen) {
			chosen, most = group, guests
		}
	}
	for i, a := range angles {
		angles[i].Aligned = chosen != 0 && clips[a.Clip].Group == chosen
	}
}

func guestsOf(angles []Angle, clips []Clip) int {
	guests := map[media.GuestID]bool{}
	for _, a := range angles {
		guests[clips[a.Clip].Guest] = true
	}
	return len(guests)
}
