package fitness

import (
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"

	"hyraxtube/phoneagent/termux"
)

const android = runtime.GOOS == "android"

// network is what is known of the way to the hub.
type network struct {
	phone      bool // the device is one that is likely to have mobile data
	local, hub netip.Addr
	device     string // the interface that has the local address, where it can be seen
	wifi       termux.WiFi
	wifiKnown  bool
}

// mobile reports whether the way to the hub is, or on a phone may be, mobile data.
func (n network) mobile() bool {
	modem := slices.ContainsFunc([]string{"wwan", "wwp", "rmnet", "ccmni"}, func(kind string) bool { return strings.HasPrefix(n.device, kind) })
	switch {
	case modem, n.wifiKnown && !n.wifi.Connected:
		return true
	case !n.hub.IsGlobalUnicast() || n.hub.IsPrivate(): // a carrier does not lead there
		return false
	case !n.wifiKnown:
		return n.phone
	}
	// Android routes around Wi-Fi that has no internet. Termux gives only the IPv4 address.
	return n.local.Is4() && n.wifi.Address.IsValid() && n.local != n.wifi.Address
}

// SetWiFi takes a reading.
func (m *Monitor) SetWiFi(w termux.WiFi) {
	m.update(func() { m.network.wifi, m.network.wifiKnown = w, true })
}

// SetRoute takes the two ends of a new call. What was read of Wi-Fi at another
// address says nothing of this one, and is forgotten.
func (m *Monitor) SetRoute(local, hub netip.Addr) {
	device := deviceWith(local)
	m.update(func() {
		if m.network.local.IsValid() && m.network.local != local {
			m.network = network{phone: m.network.phone || m.network.wifiKnown}
		}
		m.network.local, m.network.hub, m.network.device = local, hub, device
	})
}

// deviceWith returns the name of the interface that has an address, or "".
func deviceWith(local netip.Addr) string {
	devices, _ := net.Interfaces() // Android denies it
	for _, device := range devices {
		addrs, _ := device.Addrs()
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr() == local.WithZone("") {
				return device.Name
			}
		}
	}
	return ""
}
