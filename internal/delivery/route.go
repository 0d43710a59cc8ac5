package delivery

import (
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// route is a way for an original to reach a viewer.
type route int

const (
	fromServer  route = iota // the server rack's copy
	direct                   // a redirect to the phone
	passthrough              // through the cache, and a phone's tunnel
	away                     // no way at all, for now
)

// situation is all that the choice of a route depends on.
type situation struct {
	onServer bool
	// phoneHere means that a phone of its owner's is here, and not withholding.
	phoneHere bool
	// suppliable means that such a phone, a lender or the cache has it, and cached that the cache does.
	suppliable, cached bool
	// wanted means that the item is on its way to the server rack, so bytes
	// that pass through the hub will not have to leave the phone again.
	wanted bool
	// reachable means that the viewer and the phone are both in the venue's
	// network, and that the viewer can follow a redirect there.
	reachable bool
	phoneFit  bool
	// checked means that only bytes that the hub has verified may be shown: the
	// item was reviewed, or a signed URL could give away where it was shot.
	checked bool
}

func (s situation) route() route {
	switch {
	case s.onServer:
		return fromServer
	case !s.suppliable:
		return away
	case s.phoneHere && s.reachable && s.phoneFit && !s.wanted && !s.cached && !s.checked:
		return direct
	default:
		return passthrough
	}
}

const (
	weakSignal = -80 // dBm
	// airShare is the part of a Wi-Fi link's speed that a direct stream can
	// count on: about half is overhead, and the stream crosses the air twice.
	airShare = 0.25
)

// fit reports whether a phone is not known to be too low or too slow to serve
// an original itself. What the hub pulls instead, it keeps.
func fit(s phonelink.Status, o media.Original) bool {
	slow := s.Signal < weakSignal
	if s.LinkSpeed > 0 && o.Duration >= time.Second {
		bitsPerSecond := float64(o.Size) * 8 / o.Duration.Seconds()
		slow = slow || bitsPerSecond > float64(s.LinkSpeed)*1e6*airShare
	}
	return !s.Low() && !s.Leaving && !slow
}
