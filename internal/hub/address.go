package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// withDefaults checks a config, and fills in what follows from the address
// that the hub listens on and from the machine's networks.
func withDefaults(c Config, listening ports) (Config, error) {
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
	return withURLs(c, listening, subnets)
}

// withURLs fills in the hub's addresses for guests. The two have one host,
// because that is what lets a browser's cookie serve for both.
func withURLs(c Config, listening ports, subnets []netip.Prefix) (Config, error) {
	scheme, addr := listening.main()
	host, err := c.HTTPS.Check(lanHost(addr, subnets))
	if err != nil {
		return c, err
	}
	public, err := parseOrigin("--public-url", cmp.Or(c.PublicURL, origin(scheme, host, addr.Port())))
	if err != nil {
		return c, err
	}
	switch c.PublicURL = public.String(); {
	case c.SecureURL != "":
		secure, err := parseOrigin("--secure-url", c.SecureURL)
		if err != nil {
			return c, err
		} else if secure.Scheme != "https" || secure.Hostname() != public.Hostname() {
			return c, fmt.Errorf("--secure-url must be https://%s, with any port, so that guests stay signed in there", public.Hostname())
		}
		c.SecureURL = secure.String()
	case public.Scheme == "https":
		c.SecureURL = c.PublicURL
	case !listening.plain.open():
		return c, errors.New("--public-url must begin with https://, unless --tls-listen gives HTTPS a port of its own")
	case listening.secure.open():
		c.SecureURL = origin("https", public.Hostname(), listening.secure.addr.Port())
	}
	return c, nil
}

func parseOrigin(flag, value string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSuffix(value, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return nil, fmt.Errorf("%s %q must be a scheme and a host, such as http://192.168.1.20:8080", flag, value)
	}
	return u, nil
}

// origin leaves out the port where a browser would.
func origin(scheme, host string, port uint16) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[scheme]
	return scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(int(port))), usual)
}

// lanHost returns the address of a hub for a browser in the first of the
// subnets or, if there are none, on the same machine.
func lanHost(listening netip.AddrPort, subnets []netip.Prefix) string {
	switch host := listening.Addr().Unmap(); {
	case host.IsValid() && !host.IsUnspecified():
		return host.String()
	case len(subnets) > 0:
		return subnets[0].Addr().String()
	}
	return "127.0.0.1"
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
