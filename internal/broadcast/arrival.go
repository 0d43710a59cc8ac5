package broadcast

import (
	"errors"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/studio"
)

// State is how near a stretch is to being playable.
type State string

// The states.
const (
	Ready    State = "ready"    // it is trimmed, and lies whole on the hub
	OnHub    State = "hub"      // its bytes are here, and have yet to be trimmed
	OnPhone  State = "phone"    // some must still cross the air
	Away     State = "away"     // some must, and the phone is not here
	Unusable State = "unusable" // it cannot be trimmed
)

// Basis is where the rate behind an estimate came from.
type Basis string

// The bases, from the best down.
const (
	Measured Basis = "measured" // what the phone has lately sent
	Link     Basis = "link"     // the speed that it reports for its Wi-Fi
	Guess    Basis = "guess"
)

const (
	// GuessedRate is taken for a phone of which nothing is known, in bits a second.
	GuessedRate = 4_000_000
	// linkShare is the part of a Wi-Fi link's speed that one phone in a crowd can hope for.
	linkShare = 0.25
	// keyFrameLead is how far before its in point an excerpt may have to begin decoding.
	keyFrameLead = 2 * time.Second
)

// Arrival says when a stretch can be played.
type Arrival struct {
	State State
	// Ordered means that the hub is fetching or trimming it.
	Ordered bool
	// Bytes have still to cross the air, which by Basis will take Wait. All
	// three are set only for OnPhone.
	Bytes int64
	Wait  time.Duration
	Basis Basis
	// Err says why it is Unusable.
	Err error
}

// supply is all that an arrival depends on.
type supply struct {
	excerpt   studio.ExcerptState
	missing   int64
	phoneHere bool
	measured  float64 // bytes a second, or 0
	linkSpeed int     // Mbit/s, or 0
}

func (s supply) arrival() Arrival {
	unreachable := errors.Is(s.excerpt.Err, media.ErrAway)
	switch {
	case s.excerpt.Made:
		return Arrival{State: Ready}
	case s.excerpt.Err != nil && !unreachable:
		return Arrival{State: Unusable, Err: s.excerpt.Err}
	case unreachable, s.missing > 0 && !s.phoneHere:
		return Arrival{State: Away}
	case s.missing == 0:
		return Arrival{State: OnHub, Ordered: s.excerpt.Ordered}
	}
	rate, basis := float64(GuessedRate)/8, Guess
	if s.measured > 0 {
		rate, basis = s.measured, Measured
	} else if s.linkSpeed > 0 {
		rate, basis = float64(s.linkSpeed)*1e6/8*linkShare, Link
	}
	return Arrival{State: OnPhone, Ordered: s.excerpt.Ordered, Bytes: s.missing, Wait: Seconds(float64(s.missing) / rate), Basis: basis}
}

// expected reports whether a stretch that is not ready can be made so.
func (a Arrival) expected() bool { return a.State == OnHub || a.State == OnPhone }

// attainable reports whether a stretch is ready, or can be made so.
func (a Arrival) attainable() bool { return a.State == Ready || a.expected() }

// extent returns where in an original a stretch lies, if its bit rate is even.
// The true place is in the file's index, which is itself on the phone.
func extent(o media.Original, s media.Stretch) media.Extent {
	if o.Kind == media.Photo {
		return media.Extent{Size: o.Size}
	}
	offset := func(t time.Duration) int64 { return int64(float64(o.Size) * (t.Seconds() / o.Duration.Seconds())) }
	from := offset(max(s.In-keyFrameLead, 0))
	return media.Extent{Offset: from, Size: offset(s.Out) - from}
}

func (s *Shows) arrival(it media.Item, stretch media.Stretch) Arrival {
	have := supply{excerpt: s.studio.PeekExcerpt(it, stretch.In, stretch.Out), missing: s.transfers.Missing(it, extent(it.Original, stretch))}
	if phone, here := s.fleet.Holder(it); here {
		have.phoneHere, have.measured, have.linkSpeed = true, phone.Meter.Rate(), phone.Status().LinkSpeed
	}
	return have.arrival()
}
