package operations

import (
	"cmp"
	"maps"
	"slices"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// State says whether a phone can be relied on.
type State string

// The states.
const (
	Withholding State = "withholding"
	Leaving     State = "leaving"
	Low         State = "low"
	Ready       State = "ready"
)

// States lists them, the worst first.
var States = []State{Withholding, Leaving, Low, Ready}

func stateOf(s phonelink.Status) State {
	switch {
	case s.Withholding != "":
		return Withholding
	case s.Leaving:
		return Leaving
	case s.Low():
		return Low
	}
	return Ready
}

// Phone is one that is here. Its figures are its own word, but for the rate.
type Phone struct {
	ID       media.PhoneID `json:"id"`
	Guest    string        `json:"guest" doc:"Its owner's name"`
	Event    string        `json:"event" doc:"The event's name"`
	Rack     string        `json:"rack"`
	State    State         `json:"state" enum:"withholding,leaving,low,ready"`
	Why      string        `json:"why,omitempty" doc:"Why it is withholding"`
	Signal   int           `json:"signal,omitempty" doc:"dBm"`
	Battery  int           `json:"battery,omitempty" doc:"Percent"`
	Charging bool          `json:"charging"`
	Rate     int64         `json:"rate,omitempty" doc:"Bytes a second at which originals last came from it"`
	Room     int64         `json:"room,omitempty" doc:"Bytes that it would still lend"`
}

func phonesOf(here []*fleet.Phone) []Phone {
	phones := make([]Phone, len(here))
	for i, p := range here {
		s := p.Status()
		phones[i] = Phone{
			ID: p.ID, Guest: p.Guest.Name, Event: p.Event.Name, Rack: p.Rack(), State: stateOf(s),
			Signal: s.Signal, Battery: s.Battery, Charging: s.Charging, Rate: int64(p.Meter.Rate()), Room: max(s.Room, 0),
		}
		if s.Withholding != "" {
			phones[i].Why = s.Withholding.Explain()
		}
	}
	slices.SortFunc(phones, func(a, b Phone) int {
		return cmp.Or(slices.Index(States, a.State)-slices.Index(States, b.State), a.Signal-b.Signal, cmp.Compare(a.Guest, b.Guest), cmp.Compare(a.ID, b.ID))
	})
	return phones
}

// Rack sums up the phones at one access point.
type Rack struct {
	Name     string        `json:"name"`
	Phones   int           `json:"phones"`
	ByState  map[State]int `json:"by_state"`
	Signal   int           `json:"signal,omitempty" doc:"The median, in dBm"`
	Battery  int           `json:"battery,omitempty" doc:"The median, in percent"`
	InFlight int           `json:"in_flight" doc:"Transfers"`
	Waiting  int           `json:"waiting"`
}

// Unfit counts the phones that are not ready.
func (r Rack) Unfit() int { return r.Phones - r.ByState[Ready] }

func racksOf(phones []Phone, transfers []airtime.Transfer) []Rack {
	members := map[string][]Phone{}
	for _, p := range phones {
		members[p.Rack] = append(members[p.Rack], p)
	}
	names := slices.Sorted(maps.Keys(members))
	racks := make([]Rack, len(names))
	for i, name := range names {
		at := members[name]
		racks[i] = Rack{
			Name: name, Phones: len(at), ByState: map[State]int{},
			Signal: median(at, func(p Phone) int { return p.Signal }), Battery: median(at, func(p Phone) int { return p.Battery }),
		}
		for _, p := range at {
			racks[i].ByState[p.State]++
		}
	}
	for _, t := range transfers {
		if i, found := slices.BinarySearch(names, t.Rack); found && t.Waiting {
			racks[i].Waiting++
		} else if found {
			racks[i].InFlight++
		}
	}
	return racks
}

// median leaves out zeros, which stand for unknown. It is zero if all are.
func median(phones []Phone, figure func(Phone) int) int {
	var known []int
	for _, p := range phones {
		if n := figure(p); n != 0 {
			known = append(known, n)
		}
	}
	if len(known) == 0 {
		return 0
	}
	slices.Sort(known)
	return known[(len(known)-1)/2] // of two in the middle, the worse
}
