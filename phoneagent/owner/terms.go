// Package owner holds the terms on which a phone's owner lets it be used, and
// the count of the data that it has moved. Both belong to the phone, so every
// agent on one state directory shares them, whatever its event.
package owner

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// Terms say when a phone may send originals and keep copies for others.
type Terms struct {
	// BatteryFloor is the percentage at which it stops, unless it is charging.
	BatteryFloor int `json:"battery_floor"`
	// DataCap is the bytes that it may move, either way, or 0 for any number.
	DataCap      int64 `json:"data_cap"`
	OnlyCharging bool  `json:"only_charging"`
	OnlyWiFi     bool  `json:"only_wifi"`
	Paused       bool  `json:"paused"`
}

// Default returns the terms of an owner who has chosen none.
func Default() Terms { return Terms{BatteryFloor: 15, OnlyWiFi: true} }

// Conditions are what the terms are held against.
type Conditions struct {
	Battery  int // percent, or 0 if there is none to be seen, which is taken for the mains
	Charging bool
	Mobile   bool  // the hub is, or may be, reached over mobile data
	Used     int64 // bytes
}

// Withholding returns the term that keeps originals on the phone, if any. Those
// that rest the phone come first, so that one which does not never hides them.
func (t Terms) Withholding(c Conditions) phonelink.Term {
	draining := c.Battery > 0 && !c.Charging
	switch {
	case t.Paused:
		return phonelink.Paused
	case draining && c.Battery <= t.BatteryFloor:
		return phonelink.BatteryFloor
	case draining && t.OnlyCharging:
		return phonelink.OnlyCharging
	case t.DataCap > 0 && c.Used >= t.DataCap:
		return phonelink.DataCap
	case t.OnlyWiFi && c.Mobile:
		return phonelink.OnlyWiFi
	}
	return ""
}

// String returns the terms in words, apart from a pause.
func (t Terms) String() string {
	words := "on any network"
	if t.OnlyWiFi {
		words = "not over mobile data"
	}
	if t.OnlyCharging {
		words += ", only while charging"
	} else if t.BatteryFloor > 0 {
		words += fmt.Sprintf(", above %d%% battery or while charging", t.BatteryFloor)
	}
	if t.DataCap > 0 {
		return words + ", up to " + Size(t.DataCap)
	}
	return words + ", with no data cap"
}

// Size returns a number of bytes in words.
func Size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

// Change is an owner's new choices. What is nil stays as it is.
type Change struct {
	BatteryFloor                   *int
	DataCap                        *int64
	OnlyCharging, OnlyWiFi, Paused *bool
}

// Check refuses choices that mean nothing.
func (c Change) Check() error {
	if floor := c.BatteryFloor; floor != nil && (*floor < 0 || *floor > 100) {
		return media.Errorf(media.ErrInvalid, "--battery-floor must be from 0 to 100")
	}
	if c.DataCap != nil && *c.DataCap < 0 {
		return media.Errorf(media.ErrInvalid, "--data-cap cannot be negative")
	}
	return nil
}

// With returns the terms after a change.
func (t Terms) With(c Change) Terms {
	return Terms{
		BatteryFloor: chosen(c.BatteryFloor, t.BatteryFloor),
		DataCap:      chosen(c.DataCap, t.DataCap),
		OnlyCharging: chosen(c.OnlyCharging, t.OnlyCharging),
		OnlyWiFi:     chosen(c.OnlyWiFi, t.OnlyWiFi),
		Paused:       chosen(c.Paused, t.Paused),
	}
}

func chosen[T any](choice *T, before T) T {
	if choice == nil {
		return before
	}
	return *choice
}
