package fitness

import (
	"net/netip"
	"testing"
	"testing/fstest"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/termux"
)

func TestMatters(t *testing.T) {
	type status = phonelink.Status
	const never = -1
	for _, c := range []struct {
		told, now status
		after     time.Duration
	}{
		{status{Battery: 80}, status{Battery: 80}, never},
		{status{}, status{Battery: 80}, 0},
		{status{Battery: 80}, status{Battery: 80, Charging: true}, 0},
		{status{Battery: 19}, status{Battery: 18}, 0},
		{status{AccessPoint: "a"}, status{AccessPoint: "b"}, 0},
		{status{}, status{Withholding: phonelink.Paused}, 0},
		{status{Battery: 80}, status{Battery: 75}, leapAfter},
		{status{Signal: -60}, status{Signal: -70}, leapAfter},
		{status{LinkSpeed: 100}, status{LinkSpeed: 50}, leapAfter},
		{status{Battery: 80}, status{Battery: 77}, driftAfter},
		{status{Signal: -60, LinkSpeed: 100}, status{Signal: -66, LinkSpeed: 72}, driftAfter},
	} {
		for _, ago := range []time.Duration{0, leapAfter, driftAfter} {
			if got := matters(c.told, c.now, ago); got != (c.after != never && ago >= c.after) {
				t.Errorf("matters(%+v, %+v, %v) = %v", c.told, c.now, ago, got)
			}
		}
	}
}

func TestMobile(t *testing.T) {
	venue, public := netip.MustParseAddr("192.168.1.2"), netip.MustParseAddr("203.0.113.5")
	onWiFi, onCarrier := netip.MustParseAddr("192.168.1.77"), netip.MustParseAddr("100.64.3.4")
	joined := termux.WiFi{Connected: true, Address: onWiFi}
	for name, c := range map[string]struct {
		network
		want bool
	}{
		"a laptop":                         {network{local: onWiFi, hub: public, device: "wlan0"}, false},
		"a laptop's modem":                 {network{local: onCarrier, hub: public, device: "wwan0"}, true},
		"on Wi-Fi":                         {network{phone: true, local: onWiFi, hub: public, wifi: joined, wifiKnown: true}, false},
		"off Wi-Fi":                        {network{phone: true, local: onCarrier, hub: venue, wifiKnown: true}, true},
		"routed around Wi-Fi":              {network{phone: true, local: onCarrier, hub: public, wifi: joined, wifiKnown: true}, true},
		"no reading, and a hub far away":   {network{phone: true, local: onCarrier, hub: public}, true},
		"no reading, and a hub next to it": {network{phone: true, local: onWiFi, hub: venue}, false},
	} {
		if got := c.mobile(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestReadSupply(t *testing.T) {
	supplies := fstest.MapFS{}
	put := func(files map[string]string) {
		for name, text := range files {
			supplies[name] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
	}
	put(map[string]string{"mouse/type": "Battery", "mouse/scope": "Device", "mouse/capacity": "90", "AC/type": "Mains", "AC/online": "0"})
	if b, found := readSupply(supplies); found {
		t.Errorf("a desktop has the battery %+v", b)
	}
	put(map[string]string{"BAT0/type": "Battery", "BAT0/capacity": "42", "BAT0/status": "Not charging"})
	if b, found := readSupply(supplies); !found || b != (logstore.Battery{Percent: 42}) {
		t.Errorf("unplugged: %+v", b)
	}
	put(map[string]string{"AC/online": "1"})
	if b, _ := readSupply(supplies); !b.Charging {
		t.Errorf("plugged in, and held at a charge limit: %+v", b)
	}
}
