package web

import (
	"net/netip"
	"net/url"
	"strings"
)

// reach is what can be told, before cards are printed, about whether guests
// will get to the address on them.
type reach string

const (
	reachAnyone    reach = ""
	reachVenue     reach = "venue"     // those on the hub's network
	reachNobody    reach = "nobody"    // only the hub's own computer
	reachContainer reach = "container" // probably only the hub's own computer
	reachSome      reach = "some"      // phones that can look up a local name
	reachOther     reach = "other"     // the organiser got here by another address
)

// dockerBridge is where Docker puts a container unless it is told otherwise.
var dockerBridge = netip.MustParsePrefix("172.17.0.0/16")

// reachOf judges the hub's public URL, given the host that the organiser's browser used.
func reachOf(public, used string) reach {
	u, err := url.Parse(public)
	if err != nil || isOwnHost(u.Hostname()) {
		return reachNobody
	}
	name := strings.ToLower(u.Hostname())
	addr, _ := netip.ParseAddr(name) // a name gives the zero address
	usedName := (&url.URL{Host: used}).Hostname()
	switch {
	case strings.EqualFold(usedName, name) && addr.IsPrivate() && !dockerBridge.Contains(addr):
		return reachVenue
	case dockerBridge.Contains(addr):
		return reachContainer
	case addr.IsLinkLocalUnicast(), !addr.IsValid() && (strings.HasSuffix(name, ".local") || !strings.Contains(name, ".")):
		return reachSome
	case addr.IsPrivate() && !isOwnHost(usedName):
		return reachOther
	case addr.IsPrivate():
		return reachVenue
	}
	return reachAnyone
}

// isOwnHost reports whether a host means, to every computer, that computer itself.
func isOwnHost(name string) bool {
	addr, _ := netip.ParseAddr(name)
	return addr.IsLoopback() || addr.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(name), ".localhost")
}
