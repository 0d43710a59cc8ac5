package owner

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

func TestWithholding(t *testing.T) {
	for name, c := range map[string]struct {
		change Change
		Conditions
		want phonelink.Term
	}{
		"a machine with no readings": {},
		"above the floor":            {Conditions: Conditions{Battery: 16}},
		"at the floor":               {Conditions: Conditions{Battery: 15}, want: phonelink.BatteryFloor},
		"low but charging":           {Conditions: Conditions{Battery: 3, Charging: true}},
		"no floor":                   {change: Change{BatteryFloor: new(0)}, Conditions: Conditions{Battery: 1}},
		"mobile data":                {Conditions: Conditions{Mobile: true}, want: phonelink.OnlyWiFi},
		"mobile data allowed":        {change: Change{OnlyWiFi: new(false)}, Conditions: Conditions{Mobile: true}},
		"unplugged":                  {change: Change{OnlyCharging: new(true)}, Conditions: Conditions{Battery: 99}, want: phonelink.OnlyCharging},
		"no battery is the mains":    {change: Change{OnlyCharging: new(true)}},
		"under the cap":              {change: Change{DataCap: new(int64(10))}, Conditions: Conditions{Used: 9}},
		"at the cap":                 {change: Change{DataCap: new(int64(10))}, Conditions: Conditions{Used: 10}, want: phonelink.DataCap},
		"paused, whatever else":      {change: Change{Paused: new(true)}, Conditions: Conditions{Battery: 1}, want: phonelink.Paused},
		"mobile data hides no floor": {Conditions: Conditions{Battery: 5, Mobile: true}, want: phonelink.BatteryFloor},
	} {
		if got := Default().With(c.change).Withholding(c.Conditions); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestChangesAndCountsAtOnceAllHold(t *testing.T) {
	state := t.TempDir()
	var writers sync.WaitGroup
	for _, c := range []Change{{Paused: new(true)}, {BatteryFloor: new(40)}, {OnlyWiFi: new(false)}, {DataCap: new(int64(7))}} {
		writers.Go(func() {
			err := Amend(state, c)
			for range 50 {
				_, failure := Spend(state, 3)
				err = errors.Join(err, failure)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got, err := Read(state); err != nil || got != (Terms{BatteryFloor: 40, DataCap: 7, Paused: true}) {
		t.Errorf("the terms are %+v, %v", got, err)
	}
	if used, err := Used(state); err != nil || used != 600 {
		t.Errorf("used %d, %v", used, err)
	}
}

func TestBadTermsAreRefused(t *testing.T) {
	state := t.TempDir()
	if err := Amend(state, Change{BatteryFloor: new(101)}); !errors.Is(err, media.ErrInvalid) {
		t.Errorf("a floor of 101 gave %v", err)
	}
	if err := os.WriteFile(filepath.Join(state, termsFile), []byte(`{"paus`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(state); err == nil {
		t.Error("damaged terms passed for the defaults")
	}
}
