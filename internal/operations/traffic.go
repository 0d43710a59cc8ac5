package operations

import (
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
)

// Traffic sums up one class of transfer.
type Traffic struct {
	Class    string `json:"class"`
	InFlight int    `json:"in_flight"`
	Waiting  int    `json:"waiting"`
	Bytes    int64  `json:"bytes" doc:"Since the hub started"`
}

// Transfer is one turn on the air.
type Transfer struct {
	Class   string        `json:"class"`
	Phone   media.PhoneID `json:"phone,omitempty" doc:"Absent for a browser"`
	Guest   string        `json:"guest,omitempty" doc:"The name of the phone's owner"`
	Rack    string        `json:"rack"`
	ToPhone bool          `json:"to_phone"`
	State   string        `json:"state" enum:"moving,stalled,waiting"`
	Seconds float64       `json:"seconds" doc:"For which it has waited, or been in flight"`
	Moved   int64         `json:"moved"`
	Bytes   int64         `json:"bytes"`
}

func trafficOf(air airtime.Snapshot, names map[media.PhoneID]string, now time.Time) (traffic []Traffic, transfers []Transfer) {
	for _, t := range air.Totals {
		traffic = append(traffic, Traffic{t.Class.String(), t.InFlight, t.Waiting, t.Bytes})
	}
	transfers = make([]Transfer, len(air.Transfers))
	for i, t := range air.Transfers {
		state := "moving"
		if t.Waiting {
			state = "waiting"
		} else if t.Stalled {
			state = "stalled"
		}
		transfers[i] = Transfer{
			Class: t.Class.String(), Phone: t.Phone, Guest: names[t.Phone], Rack: t.Rack, ToPhone: t.ToPhone,
			State: state, Seconds: max(now.Sub(t.Since).Seconds(), 0), Moved: t.Moved, Bytes: t.Bytes,
		}
	}
	return traffic, transfers
}
