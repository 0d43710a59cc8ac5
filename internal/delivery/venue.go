package delivery

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"hyraxtube/internal/media/mediahttp"
)

// Venue is the venue's network, in which viewers can reach phones.
type Venue []netip.Prefix

func (v Venue) contains(addr netip.Addr) bool {
	return slices.ContainsFunc(v, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// reaches reports whether a redirect would get the sender of r to a phone.
func (v Venue) reaches(r *http.Request, phone netip.AddrPort) bool {
	if r.URL.Query().Get("via") == "hub" {
		return false
	}
	// A proxy's address says nothing of where the viewer is.
	for _, header := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-Ip"} {
		if r.Header.Get(header) != "" {
			return false
		}
	}
	// A page that came over HTTPS may not follow a redirect to plain HTTP.
	if r.TLS != nil && strings.HasPrefix(r.UserAgent(), "Mozilla/") {
		return false
	}
	viewer := mediahttp.Peer(r)
	// A phone on the hub's loopback is not on anyone else's.
	return v.contains(viewer) && v.contains(phone.Addr()) && (viewer.IsLoopback() || !phone.Addr().IsLoopback())
}
