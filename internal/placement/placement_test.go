package placement

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// spreadOf returns the spread of an owner's copy, and of lenders named 1, 2 and so on.
func spreadOf(want int, owner Standing, lenders ...Standing) Spread {
	s := Spread{Want: want, Phones: []PhoneCopy{{Phone: "owner", Standing: owner}}}
	for i, standing := range lenders {
		s.Phones = append(s.Phones, PhoneCopy{media.PhoneID(fmt.Sprint(i + 1)), true, standing})
	}
	return s
}

func TestWhatIsMadeAndWhatIsRecalled(t *testing.T) {
	for name, c := range map[string]struct {
		Spread
		onServer, due, hidden, stuck bool
		short                        int
		recall                       string
	}{
		"only the owner's":                {Spread: spreadOf(3, Here), short: 2},
		"the server rack will take one":   {Spread: spreadOf(3, Here), due: true, short: 1},
		"a short absence":                 {Spread: spreadOf(2, Here, Paused)},
		"a long one":                      {Spread: spreadOf(2, Here, Gone), short: 1},
		"the owner is leaving":            {Spread: spreadOf(2, Leaving, Here), short: 1},
		"an absent lender was replaced":   {Spread: spreadOf(2, Here, Gone, Here), recall: "1"},
		"demand fell":                     {Spread: spreadOf(2, Here, Here, Here, Here), recall: "32"},
		"the server rack took it":         {Spread: spreadOf(2, Here, Here), onServer: true, recall: "1"},
		"it has yet to":                   {Spread: spreadOf(2, Here, Here), due: true},
		"lenders are all that there is":   {Spread: spreadOf(1, Gone, Here, Here)},
		"room is needed, so replace":      {Spread: spreadOf(2, Here, Unwanted), short: 1},
		"then give back":                  {Spread: spreadOf(2, Gone, Unwanted, Here, Here), recall: "1"},
		"or do without":                   {Spread: spreadOf(2, Here, Unwanted), stuck: true, short: 1, recall: "1"},
		"but not the last at hand":        {Spread: spreadOf(2, Paused, Unwanted, Unwanted), stuck: true, short: 1},
		"a hidden item is taken back":     {Spread: spreadOf(3, Here, Here), hidden: true, recall: "1"},
		"unless its owner may not return": {Spread: spreadOf(3, Gone, Here), hidden: true},
		"or nothing else is left":         {Spread: Spread{Want: 2, Phones: []PhoneCopy{{"1", true, Here}}}, hidden: true},
		"an upload has no owner's phone":  {Spread: Spread{Want: 3}, onServer: true, short: 2},
	} {
		c.OnServer, c.ServerDue, c.Hidden = c.onServer, c.due, c.hidden
		var recall media.PhoneID
		for _, phone := range c.Recall(!c.stuck) {
			recall += phone
		}
		if c.Short() != c.short || string(recall) != c.recall {
			t.Errorf("%s: short of %d and recalling %q, want %d and %q", name, c.Short(), recall, c.short, c.recall)
		}
	}
}

func TestARecallLeavesACopyAtHandAndNoMoreToMake(t *testing.T) {
	standings := rapid.SampledFrom([]Standing{Here, Paused, Leaving, Unwanted, Gone})
	rapid.Check(t, func(t *rapid.T) {
		s := spreadOf(rapid.IntRange(1, 4).Draw(t, "want"), standings.Draw(t, "owner"), rapid.SliceOfN(standings, 0, 6).Draw(t, "lenders")...)
		s.OnServer, s.ServerDue, s.Hidden = rapid.Bool().Draw(t, "on server"), rapid.Bool().Draw(t, "due"), rapid.Bool().Draw(t, "hidden")
		recalled, short := s.Recall(rapid.Bool().Draw(t, "replaceable")), s.Short()
		s.Phones = slices.DeleteFunc(s.Phones, func(c PhoneCopy) bool { return slices.Contains(recalled, c.Phone) })
		atHand := s.OnServer || s.count(func(c PhoneCopy) bool { return c.Standing == Here }) > 0
		if len(recalled) > 0 && !atHand || s.Short() != short || slices.Contains(recalled, "owner") {
			t.Fatalf("recalling %v leaves %+v", recalled, s)
		}
	})
}
