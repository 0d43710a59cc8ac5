package mediahttp

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestClient(t *testing.T) {
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/24")}
	for _, c := range []struct {
		peer, forwarded, proto string // a bar parts two header lines
		addr, scheme           string
		masked                 bool
	}{
		{"192.168.1.5:1", "", "", "192.168.1.5", "http", false},
		{"192.168.1.5:1", "192.168.1.6", "https", "192.168.1.5", "http", true},
		{"10.0.0.1:1", "192.168.1.6", "HTTPS", "192.168.1.6", "https", false},
		{"[::ffff:10.0.0.1]:1", "[fd00::6]:443", "http", "fd00::6", "http", false},
		{"10.0.0.1:1", "192.168.1.6, 203.0.113.5, 10.0.0.2", "https, http", "203.0.113.5", "http", false},
		{"10.0.0.1:1", "192.168.1.6|203.0.113.5", "gopher", "203.0.113.5", "", false},
		{"10.0.0.1:1", "nonsense, 203.0.113.5", "", "203.0.113.5", "", false},
		{"10.0.0.1:1", "192.168.1.6, unknown", "", "10.0.0.1", "", true},
		{"10.0.0.1:1", "10.0.0.3, 10.0.0.2", "", "10.0.0.3", "", false},
		{"10.0.0.1:1", "", "", "10.0.0.1", "", true},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": strings.Split(c.forwarded, "|"), "X-Forwarded-Proto": {c.proto}}}
		if got := proxies.client(r); got != (Client{netip.MustParseAddr(c.addr), c.masked, c.scheme}) {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}
