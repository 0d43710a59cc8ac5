package main

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/spf13/pflag"

	"hyraxtube/internal/hub"
)

// networkFlags adds the flags for how guests reach the hub. Once they are
// parsed, finish completes config.
func networkFlags(flags *pflag.FlagSet, config *hub.Config) (finish func() error) {
	venue := flags.StringSlice("venue-net", nil, "a `CIDR` in which viewers can reach phones; repeatable (default: the hub's private subnets)")
	proxies := flags.StringSlice("trusted-proxy", nil, "a `CIDR` of reverse proxies whose X-Forwarded headers are believed, such as 127.0.0.1/32; repeatable")
	flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` in links and QR codes (default: the hub's LAN address, or its certificate's name)")
	flags.StringVar(&config.SecureURL, "secure-url", "", "the `URL` of HTTPS beside a plain --public-url (default: that host, at the port of --tls-listen)")

	https := &config.HTTPS
	flags.StringVar(&config.TLSListen, "tls-listen", "", "speak HTTPS at this `HOST:PORT`, and plain HTTP at --listen (default: HTTPS at --listen)")
	flags.BoolVar(&https.SelfSigned, "tls-self-signed", false, "speak HTTPS with a certificate of the hub's own, which browsers warn of")
	flags.StringVar(&https.CertFile, "tls-cert", "", "speak HTTPS with the certificate chain in this PEM `file`, which is read again when it changes")
	flags.StringVar(&https.KeyFile, "tls-key", "", "the PEM `file` with the key of --tls-cert")
	flags.StringVar(&https.ACME.Domain, "acme-domain", "", "speak HTTPS with a certificate for this `name` from an ACME authority, whose terms you accept")
	flags.StringVar(&https.ACME.Email, "acme-email", "", "the `address` at which the authority may reach you")
	flags.StringVar(&https.ACME.Directory, "acme-directory", "", "the authority's `URL` (default: Let's Encrypt's)")
	flags.StringVar(&https.ACME.RootsFile, "acme-roots", "", "the PEM `file` of the roots that vouch for a private authority's URL")

	return func() (err error) {
		if config.VenueNets, err = networks("--venue-net", *venue); err == nil {
			config.TrustedProxies, err = networks("--trusted-proxy", *proxies)
		}
		return err
	}
}

func networks(flag string, values []string) (parsed []netip.Prefix, _ error) {
	for _, value := range values {
		network, err := netip.ParsePrefix(strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("%s %q is not a network such as 192.168.0.0/16", flag, value)
		}
		parsed = append(parsed, network)
	}
	return parsed, nil
}
