package cut

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

const (
	// assumed is the steadiness of a clip that is not rated: worse than a
	// careful hand, and better than one that is known to be bad.
	assumed = 40
	// doubt is what each second of a take loses if others are aligned and it is
	// not. Its clock may be seconds out, so the action would jump.
	doubt = 30
)

// Take is a clip that a scene may use. One of sound alone can only be heard.
type Take struct {
	media.Item
	Offset  time.Duration // from the moment's start
	Aligned bool
	Mute    bool // it is known to be silent, or to have no sound track
	Away    bool // what is cut from it already may stay, but no more can be fetched
}

func (t Take) end() time.Duration { return t.Offset + t.Duration }

func (t Take) between(from, to time.Duration) media.Shot {
	return media.Shot{Item: t.ID, At: from, Stretch: media.Stretch{In: from - t.Offset, Out: to - t.Offset}}
}

func find(takes []Take, id media.ItemID) (Take, bool) {
	at := slices.IndexFunc(takes, func(t Take) bool { return t.ID == id })
	if at < 0 {
		return Take{}, false
	}
	return takes[at], true
}

// Steadiness returns the mean of a clip's curve over a stretch, which need not
// keep to whole seconds. Where the curve has a hole, the whole clip's stands in.
func Steadiness(r media.Rating, s media.Stretch) float64 {
	if !r.Rated() {
		return assumed
	}
	var sum float64
	for from := s.In; from < s.Out; {
		second := from / time.Second
		to, quality := min((second+1)*time.Second, s.Out), r.Quality
		if int(second) < len(r.Curve) && r.Curve[second] != media.Unmeasured {
			quality = float64(r.Curve[second])
		}
		sum, from = sum+quality*(to-from).Seconds(), to
	}
	return sum / s.Length().Seconds()
}

// reel is a take's picture on the moment's grid of whole seconds.
type reel struct {
	Take
	first, last int // it has filmed all of each second from first up to last
	handicap    float64
}

const minShot = int(MinShot / time.Second)

// reelsOf returns those that are long enough for a shot, in an order that does
// not depend on the order of takes.
func reelsOf(takes []Take) (reels []*reel) {
	for _, t := range takes {
		r := &reel{Take: t, first: int((max(t.Offset, 0) + time.Second - 1) / time.Second), last: int(t.end() / time.Second)}
		if t.Kind == media.Video && !t.Away && r.last-r.first >= minShot {
			reels = append(reels, r)
		}
	}
	if slices.ContainsFunc(reels, func(r *reel) bool { return r.Aligned }) {
		for _, r := range reels {
			if !r.Aligned {
				r.handicap = doubt
			}
		}
	}
	slices.SortFunc(reels, func(a, b *reel) int { return cmp.Compare(a.ID, b.ID) })
	return reels
}

func (r *reel) covers(from, to int) bool { return r.first <= from && to <= r.last }

func (r *reel) shot(from, to int) media.Shot {
	return r.between(time.Duration(from)*time.Second, time.Duration(to)*time.Second)
}

// worth returns the steadiness of some seconds, added up, less the handicap.
func (r *reel) worth(from, to int) float64 {
	return (Steadiness(r.Rating, r.shot(from, to).Stretch) - r.handicap) * float64(to-from)
}
