package placement_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/placement"
)

func TestEachRuleDecidesBetweenLendersThatAreOtherwiseAlike(t *testing.T) {
	type lender = placement.Lender
	for rule, c := range map[string]struct{ worse, better lender }{
		"another access point":               {lender{AccessPoint: "taken"}, lender{AccessPoint: "free"}},
		"even with a weak signal":            {lender{AccessPoint: "taken", Signal: -40}, lender{AccessPoint: "free", Signal: -85}},
		"but not if it keeps failing":        {lender{AccessPoint: "free", Faults: 2}, lender{AccessPoint: "taken"}},
		"a strong signal":                    {lender{Signal: -78}, lender{Signal: -55}},
		"a low load":                         {lender{Load: 1}, lender{}},
		"a full battery":                     {lender{Battery: 40}, lender{Battery: 90}},
		"a charger":                          {lender{Battery: 40}, lender{Battery: 5, Charging: true}},
		"few turns, despite a weaker signal": {lender{Signal: -50, Turns: 16}, lender{Signal: -75, Turns: 1}},
		"no fault":                           {lender{Faults: 1}, lender{}},
		"its turn, despite a few decibels":   {lender{Signal: -50, LastTurn: 9}, lender{Signal: -58, LastTurn: 3}},
		"a send to resume, though it broke":  {lender{}, lender{Begun: true, Faults: 1, LastTurn: 9}},
	} {
		c.worse.Phone, c.better.Phone = "worse", "better"
		if got := placement.Choose([]lender{c.worse, c.better}, 1, []string{"taken"}); got[0] != "better" {
			t.Errorf("%s: chose the %s", rule, got[0])
		}
	}
}

func TestChooseTakesDistinctFitPhonesAtAsManyAccessPointsAsItCan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lenders []placement.Lender
		fit, accessPoints := map[media.PhoneID]string{}, map[string]bool{}
		for i := range rapid.IntRange(0, 12).Draw(t, "phones") {
			l := placement.Lender{
				Phone: media.PhoneID(fmt.Sprint(i)), AccessPoint: rapid.StringMatching("[a-d]").Draw(t, "access point"),
				Signal: rapid.Int().Draw(t, "signal"), Battery: rapid.IntRange(1, 100).Draw(t, "battery"), Load: rapid.IntRange(0, 4).Draw(t, "load"),
			}
			if lenders = append(lenders, l); l.Battery >= 30 {
				fit[l.Phone], accessPoints[l.AccessPoint] = l.AccessPoint, true
			}
		}
		n := rapid.IntRange(0, 5).Draw(t, "copies")
		chosen, used := placement.Choose(lenders, n, nil), map[string]bool{}
		if len(chosen) != min(n, len(fit)) {
			t.Fatalf("chose %v of %v", chosen, fit)
		}
		for i, phone := range chosen {
			if used[fit[phone]] = true; fit[phone] == "" || slices.Contains(chosen[:i], phone) {
				t.Fatalf("chose %v of %v", chosen, fit)
			}
		}
		if len(used) != min(n, len(accessPoints)) {
			t.Fatalf("chose %v of %v", chosen, fit)
		}
	})
}
