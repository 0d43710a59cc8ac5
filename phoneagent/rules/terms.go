package rules

// The hours either side of joining that an owner can agree to.
const (
	DefaultHours = 12
	MaxHours     = 1_000_000
)

// Terms are the part of the rules that an owner chooses.
type Terms struct {
	Dir   string `json:"dir"` // the camera folder, as an absolute path
	Hours int    `json:"hours"`
	Ask   bool   `json:"ask,omitempty"` // about each file
	// ShareSensors lets the hub have the sensor log, as far as LogScope goes.
	ShareSensors bool `json:"share_sensors,omitempty"`
	// OffMap keeps from the hub even the coarse readings that the crowd maps are made of.
	OffMap bool `json:"off_map,omitempty"`
	// Lend is the bytes of storage that may hold other guests' copies.
	Lend int64 `json:"lend,omitempty"`
}

// Cover reports whether an owner who agreed to t has thereby agreed to other.
func (t Terms) Cover(other Terms) bool {
	return t.Dir == other.Dir && t.Hours >= other.Hours && t.Lend >= other.Lend && (other.Ask || !t.Ask) &&
		(t.ShareSensors || !other.ShareSensors) && (other.OffMap || !t.OffMap)
}
