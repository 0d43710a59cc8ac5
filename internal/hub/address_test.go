package hub

import (
	"net/netip"
	"testing"
)

func TestLANURL(t *testing.T) {
	lan := []netip.Prefix{netip.MustParsePrefix("192.168.1.20/24"), netip.MustParsePrefix("172.17.0.1/16")}
	for _, c := range []struct {
		listening string
		subnets   []netip.Prefix
		want      string
	}{
		{"[::]:8080", lan, "http://192.168.1.20:8080"},
		{"0.0.0.0:8080", nil, "http://127.0.0.1:8080"},
		{"[::ffff:127.0.0.1]:80", lan, "http://127.0.0.1"},
		{"[fd00::1]:80", lan, "http://[fd00::1]"},
	} {
		addr := netip.MustParseAddrPort(c.listening)
		if got := origin("http", lanHost(addr, c.subnets), addr.Port()); got != c.want {
			t.Errorf("listening on %s: %s, want %s", c.listening, got, c.want)
		}
	}
}
