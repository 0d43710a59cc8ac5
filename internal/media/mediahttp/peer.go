package mediahttp

import (
	"net/http"
	"net/netip"
)

// Peer returns the address that a request's connection came from. No header
// has a say in it.
func Peer(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero address is in no network
	return peer.Addr().Unmap()
}
