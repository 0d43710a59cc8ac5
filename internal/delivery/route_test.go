package delivery

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

func TestRoute(t *testing.T) {
	for s, want := range map[situation]route{
		{onServer: true}: fromServer,
		{onServer: true, phoneHere: true, reachable: true, phoneFit: true}:                 fromServer,
		{suppliable: true, phoneHere: true, reachable: true, phoneFit: true}:               direct,
		{suppliable: true, phoneHere: true, reachable: true, phoneFit: true, wanted: true}: passthrough,
		{suppliable: true, phoneHere: true, reachable: true}:                               passthrough,
		{suppliable: true, phoneHere: true, phoneFit: true}:                                passthrough,
		{suppliable: true, phoneHere: true, reachable: true, phoneFit: true, cached: true}: passthrough,
		{suppliable: true}: passthrough,
		{wanted: true}:     away,
	} {
		if got := s.route(); got != want {
			t.Errorf("%+v: route %d, want %d", s, got, want)
		}
	}
}

func TestFit(t *testing.T) {
	clip := media.Original{Size: 25e6, Facts: media.Facts{Duration: 10 * time.Second}} // 20 Mbit/s
	for s, want := range map[phonelink.Status]bool{
		{}:                            true,
		{Battery: 19}:                 false,
		{Battery: 19, Charging: true}: true,
		{Battery: 20, Signal: -80}:    true,
		{Signal: -81}:                 false,
		{LinkSpeed: 72}:               false,
		{LinkSpeed: 144}:              true,
	} {
		if got := fit(s, clip); got != want {
			t.Errorf("%+v: fit is %v", s, got)
		}
	}
}

func TestReaches(t *testing.T) {
	venue := Venue{netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("127.0.0.0/8")}
	overTLS := func(agent string) func(*http.Request) {
		return func(r *http.Request) { r.TLS, r.Header["User-Agent"] = &tls.ConnectionState{}, []string{agent} }
	}
	for name, c := range map[string]struct {
		viewer, phone string
		change        func(*http.Request)
		want          bool
	}{
		"both inside":          {"192.0.2.1:1", "192.0.2.2:2", nil, true},
		"a dual-stack socket":  {"[::ffff:192.0.2.1]:1", "192.0.2.2:2", nil, true},
		"viewer outside":       {"198.51.100.1:1", "192.0.2.2:2", nil, false},
		"phone outside":        {"192.0.2.1:1", "198.51.100.1:2", nil, false},
		"phone on loopback":    {"192.0.2.1:1", "127.0.0.1:2", nil, false},
		"phone not listening":  {"192.0.2.1:1", "", nil, false},
		"a program over HTTPS": {"192.0.2.1:1", "192.0.2.2:2", overTLS("curl/8"), true},
		"a browser over HTTPS": {"192.0.2.1:1", "192.0.2.2:2", overTLS("Mozilla/5.0"), false},
		"through a proxy":      {"192.0.2.1:1", "192.0.2.2:2", func(r *http.Request) { r.Header.Set("Forwarded", "for=x") }, false},
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		if r.RemoteAddr = c.viewer; c.change != nil {
			c.change(r)
		}
		phone, _ := netip.ParseAddrPort(c.phone)
		if got := venue.reaches(r, phone); got != c.want {
			t.Errorf("%s: reaches is %v", name, got)
		}
	}
}
