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
	client := mediahttp.ClientOf(r)
	// A proxy's address says nothing of where the viewer is, and a page that
	// came over HTTPS may not follow a redirect to plain HTTP.
	if client.Masked || client.Scheme != "http" && strings.HasPrefix(r.UserAgent(), "Mozilla/") {
		return false
	}
	viewer := client.Addr
	// A phone on the hub's loopback is not on anyone else's.
	return v.contains(viewer) && v.contains(phone.Addr()) && (viewer.IsLoopback() || !phone.Addr().IsLoopback())
}
