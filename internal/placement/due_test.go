package placement

import (
	"fmt"
	"slices"
	"testing"

	"hyraxtube/internal/media"
)

func TestSooner(t *testing.T) {
	want := []Due{
		{Urgent: true, Demand: 3},
		{Urgent: true, Demand: 1, Rated: true, Quality: 10},
		{Demand: 1, Rated: true, Quality: 90, Number: 9},
		{Demand: 1, Rated: true, Number: 8},
		{Demand: 1, Number: 1},
		{Demand: 1, Number: 2},
		{Urgent: true, Demand: 4, Failures: 1},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Sooner); !slices.Equal(got, want) {
		t.Errorf("the order is %+v", got)
	}
}

func TestStartFillsEachLaneOfEachAccessPointWithItsBest(t *testing.T) {
	north, south := Slot{Rack: "/phone-rack/north", Lane: Bulk}, Slot{Rack: "/phone-rack/south", Lane: Bulk}
	offer := func(id string, slot Slot, quality float64) Offer {
		return Offer{Item: media.ItemID(id), Slot: slot, Due: Due{Rated: true, Quality: quality}}
	}
	offers := []Offer{
		offer("passed over", north, 80), offer("best", north, 90), offer("elsewhere", south, 5),
		offer("watched", Slot{Rack: north.Rack, Lane: Express}, 2), offer("leaving", Slot{Rack: north.Rack, Lane: Handover}, 1),
		offer("failing", Slot{Rack: north.Rack, Lane: Bulk, Failing: true}, 99),
	}
	var got []media.ItemID
	for _, o := range Start(offers, map[Slot]int{north: 3}) {
		got = append(got, o.Item)
	}
	if fmt.Sprint(got) != "[leaving watched failing best elsewhere]" {
		t.Errorf("started %v", got)
	}
}
