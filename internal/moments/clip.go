package moments

import (
	"cmp"
	"slices"
	"time"
	"unique"

	"hyraxtube/internal/media"
)

// clip is a listed video or sound. A stadium has hundreds of thousands, so it is small.
type clip struct {
	facts
	seat seat

	// What these two point to is never written over, so a copy of them needs no lock.
	rating *rating // nil until it has one
	links  []link

	audience unique.Handle[media.Audience]
	version  int64 // the event's, when it last changed
	open     bool  // to the whole event
	heard    bool  // it has a signature
	waiting  bool  // to be matched
}

// facts is what never changes of a clip, and so can be read with no lock.
type facts struct {
	id     media.ItemID
	number int64
	owner  unique.Handle[media.GuestID]
	millis int64 // its start
	length time.Duration
	video  bool
	dated  bool // its start says when it was shot, and not merely the day or when it came
}

type rating struct {
	quality float64
	curve   []byte
}

// link says that another clip began some ticks after the one that has the link.
// There are dozens to a clip, so it has no pointer for the garbage collector to follow.
type link struct {
	to    seat
	ticks int32
}

// tick is far finer than a match, and a link holds 59 hours of them.
const tick = 100 * time.Microsecond

func (l link) lag() time.Duration { return time.Duration(l.ticks) * tick }

func factsOf(it media.Item) facts {
	return facts{
		id: it.ID, number: it.Number, owner: unique.Make(it.Owner), millis: it.Start.UnixMilli(), length: it.Duration,
		video: it.Kind == media.Video, dated: it.TimeSource != media.TimeUpload && it.TimeSource != media.TimeNameDay,
	}
}

func (f *facts) guest() media.GuestID { return f.owner.Value() }
func (f *facts) start() time.Time     { return time.UnixMilli(f.millis).UTC() }
func (f *facts) endMillis() int64     { return f.millis + f.length.Milliseconds() }

func (f *facts) kind() media.Kind {
	if f.video {
		return media.Video
	}
	return media.Audio
}

// whole returns a Rating that ranks as the item's does, whatever that was measured from.
func (r *rating) whole() media.Rating {
	if r == nil {
		return media.Rating{}
	}
	return media.Rating{Source: media.Picture, Quality: r.quality, Curve: r.curve}
}

func (r *rating) is(other media.Rating) bool {
	if r == nil {
		return !other.Rated()
	}
	return other.Rated() && r.quality == other.Quality && slices.Equal(r.curve, other.Curve)
}

func (c *clip) linked(to *clip) bool {
	return slices.ContainsFunc(c.links, func(l link) bool { return l.to == to.seat })
}

func inOrder(a, b *clip) int {
	return cmp.Or(cmp.Compare(a.millis, b.millis), cmp.Compare(a.number, b.number))
}
