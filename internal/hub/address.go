package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// withDefaults checks a config, and fills in what follows from the address
// that the hub listens on and from the machine's networks.
func withDefaults(c Config, listening netip.AddrPort) (Config, error) {
	if c.SummarizeEvery = cmp.Or(c.SummarizeEvery, DefaultSummarizeEvery); c.SummarizeEvery < 0 {
		return c, errors.New("--summarize-every must be above 0")
	}
	if c.GuestRate < 0 {
		return c, errors.New("--guest-rate must not be below 0")
	}
	subnets := privateSubnets()
	if len(c.VenueNets) == 0 {
		c.VenueNets = subnets
	}
	if c.PublicURL == "" {
		c.PublicURL = lanURL(listening, subnets)
		return c, nil
	}
	u, err := url.Parse(strings.TrimSuffix(c.PublicURL, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return c, fmt.Errorf("--public-url %q must be a scheme and a host, such as http://192.168.1.20:8080", c.PublicURL)
	}
	c.PublicURL = u.String()
	return c, nil
}

// lanURL returns the address of a hub for a browser in the first of the
// subnets or, if there are none, on the same machine.
func lanURL(listening netip.AddrPort, subnets []netip.Prefix) string {
	host := listening.Addr().Unmap()
	if !host.IsValid() || host.IsUnspecified() {
		host = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		if len(subnets) > 0 {
			host = subnets[0].Addr()
		}
	}
	return "http://" + netip.AddrPortFrom(host, listening.Port()).String()
}

// virtual begins the names of interfaces that lead to containers, virtual
// machines and VPNs, and not to the venue.
var virtual = []string{"docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "cni", "podman", "lxc", "tun", "utun", "wg", "tailscale"}

// privateSubnets returns the machine's private addresses with their masks, the
// likeliest to be the venue's first.
func privateSubnets() []netip.Prefix {
	interfaces, _ := net.Interfaces() // without them, the hub is on no LAN that it knows of
	var likely, unlikely []netip.Prefix
	for _, i := range interfaces {
		addrs, _ := i.Addrs()
		for _, a := range addrs {
			subnet, err := netip.ParsePrefix(a.String())
			switch {
			case err != nil || i.Flags&net.FlagRunning == 0 || !subnet.Addr().IsPrivate():
			case subnet.Addr().Is6() || slices.ContainsFunc(virtual, func(v string) bool { return strings.HasPrefix(i.Name, v) }):
				unlikely = append(unlikely, subnet)
			default:
				likely = append(likely, subnet)
			}
		}
	}
	return append(likely, unlikely...)
}
