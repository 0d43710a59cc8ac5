package phonelink

import "net"

// LowBattery is the percentage below which a hub spares a phone, and so around
// which the phone reports every change.
const LowBattery = 20

// Status is how fit a phone is. A zero field is unknown.
type Status struct {
	Battery     int    `json:"battery,omitempty"` // percent
	Charging    bool   `json:"charging,omitempty"`
	AccessPoint string `json:"access_point,omitempty"` // its BSSID
	Signal      int    `json:"signal,omitempty"`       // dBm
	LinkSpeed   int    `json:"link_speed,omitempty"`   // Mbit/s
	// Floor is the percentage at which its owner has it stop sending.
	Floor int `json:"floor,omitempty"`
	// Cap is the bytes that its owner lets it move, if they have set a limit.
	Cap int64 `json:"cap,omitempty"`
	// ChargingOnly and WiFiOnly say which of those terms its owner has set.
	ChargingOnly bool `json:"charging_only,omitempty"`
	WiFiOnly     bool `json:"wifi_only,omitempty"`
	// Withholding is the term of its owner's that keeps it from sending originals now.
	Withholding Term `json:"withholding,omitempty"`
	// Leaving means that it will go once it has handed over its wanted items.
	Leaving bool `json:"leaving,omitempty"`
	// Room is the bytes that it would still lend for other guests' copies or,
	// below zero, that its owner needs back.
	Room int64 `json:"room,omitempty"`
}

// Low reports whether the battery is known to be low, and is not charging. However
// high the floor, that begins early enough to hand over the wanted items.
func (s Status) Low() bool {
	const room = 10
	return s.Battery > 0 && s.Battery < max(LowBattery, s.Floor+room) && !s.Charging
}

// Vetted returns a phone's word with whatever cannot be true made unknown, so
// that it is fit to show, to add up and to use as a label.
func (s Status) Vetted() Status {
	const fastest, largest = 100_000, 1 << 50 // Mbit/s and bytes
	s.Battery, s.Floor = within(s.Battery, 0, 100), within(s.Floor, 0, 100)
	s.Signal, s.LinkSpeed = within(s.Signal, -127, 0), within(s.LinkSpeed, 0, fastest)
	s.Cap, s.Room = within(s.Cap, 0, largest), max(-largest, min(s.Room, largest))
	if bssid, _ := net.ParseMAC(s.AccessPoint); len(bssid) == 6 {
		s.AccessPoint = bssid.String()
	} else {
		s.AccessPoint = ""
	}
	if _, known := explanations[s.Withholding]; !known && s.Withholding != "" {
		s.Withholding = Paused
	}
	return s
}

func within[N int | int64](n, least, most N) N {
	if n < least || n > most {
		return 0
	}
	return n
}
