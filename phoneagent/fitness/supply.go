package fitness

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"hyraxtube/internal/sensorlog/logstore"
)

// ReadSupply takes a reading from Linux's account of the battery, if there is one.
func (m *Monitor) ReadSupply() {
	if b, ok := readSupply(os.DirFS("/sys/class/power_supply")); ok {
		m.SetBattery(b)
	}
}

// readSupply returns the fullest of the machine's own batteries, since a laptop
// with two runs until the last is flat.
func readSupply(supplies fs.FS) (b logstore.Battery, found bool) {
	entries, _ := fs.ReadDir(supplies, ".")
	for _, supply := range entries {
		read := func(name string) string {
			text, _ := fs.ReadFile(supplies, path.Join(supply.Name(), name))
			return strings.TrimSpace(string(text))
		}
		percent, err := strconv.Atoi(read("capacity"))
		switch {
		case read("scope") == "Device": // a mouse's or a headset's
		case read("type") != "Battery":
			b.Charging = b.Charging || read("online") == "1"
		case err == nil && read("present") != "0":
			status := read("status")
			b.Percent, b.Charging, found = max(b.Percent, percent), b.Charging || status == "Charging" || status == "Full", true
		}
	}
	return b, found
}
