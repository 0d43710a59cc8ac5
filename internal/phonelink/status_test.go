package phonelink

import (
	"math"
	"strings"
	"testing"
)

func TestVettedKeepsTheTruthAndDropsTheImpossible(t *testing.T) {
	honest := Status{Battery: 100, Floor: 15, AccessPoint: "a4:2b:b0:00:11:22", Signal: -90, LinkSpeed: 866, Cap: 5e8, Room: -3, Withholding: DataCap}
	for sent, want := range map[Status]Status{
		honest:                             honest,
		{AccessPoint: "A4-2B-B0-00-11-22"}: {AccessPoint: honest.AccessPoint},
		{Battery: 101, Floor: math.MaxInt, Signal: 5, LinkSpeed: -1, Cap: -1, AccessPoint: "<b>"}: {},
		{Room: math.MaxInt64, Withholding: Term(strings.Repeat("x", 1000))}:                       {Room: 1 << 50, Withholding: Paused},
	} {
		if got := sent.Vetted(); got != want {
			t.Errorf("%+v became %+v", sent, got)
		}
	}
}
