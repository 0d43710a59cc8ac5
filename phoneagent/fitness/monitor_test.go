package fitness

import (
	"math/rand/v2"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/owner"
	"hyraxtube/phoneagent/termux"
)

func open(t *testing.T, state string) *Monitor {
	t.Helper()
	m, err := Open(state)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestJitterIsNotReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, random := open(t, t.TempDir()), rand.New(rand.NewPCG(1, 2))
		var told phonelink.Status
		reports, flips := 0, 0
		for range 3600 {
			time.Sleep(time.Second)
			m.SetBattery(logstore.Battery{Percent: 15 + random.IntN(3)}) // around the floor
			m.SetWiFi(termux.WiFi{Connected: true, WiFi: logstore.WiFi{RSSI: -45 - random.IntN(40), LinkSpeed: 6 + random.IntN(400)}})
			status, _ := m.Get()
			if status != told {
				reports++
			}
			if status.Withholding != told.Withholding {
				flips++
			}
			told = status
		}
		if most := int(time.Hour/leapAfter) + 3; reports > most || reports < int(time.Hour/driftAfter) || flips != 1 {
			t.Errorf("in an hour there were %d reports, and it stopped or started %d times", reports, flips)
		}
	})
}

func TestABatteryRunsDownAndIsCharged(t *testing.T) {
	m := open(t, t.TempDir())
	for _, step := range []struct {
		logstore.Battery
		leaving bool
		term    phonelink.Term
	}{
		{logstore.Battery{Percent: 25}, false, ""},
		{logstore.Battery{Percent: 24}, true, ""},
		{logstore.Battery{Percent: 15}, true, phonelink.BatteryFloor},
		{logstore.Battery{Percent: 0}, true, phonelink.BatteryFloor},
		{logstore.Battery{Percent: 1, Charging: true}, false, ""},
	} {
		m.SetBattery(step.Battery)
		if s, _ := m.Get(); s.Leaving != step.leaving || s.Withholding != step.term {
			t.Errorf("at %+v the status is %+v", step.Battery, s)
		}
	}
}

func TestWiFiIsForgottenAtANewAddress(t *testing.T) {
	m, hub := open(t, t.TempDir()), netip.MustParseAddr("203.0.113.5")
	m.SetRoute(netip.MustParseAddr("192.168.1.77"), hub)
	m.SetWiFi(termux.WiFi{Connected: true, WiFi: logstore.WiFi{BSSID: "a4:2b:b0:00:11:22"}})
	if err := m.Withheld(); err != nil {
		t.Error(err)
	}
	m.SetRoute(netip.MustParseAddr("100.64.3.4"), hub)
	if s, _ := m.Get(); s.Withholding != phonelink.OnlyWiFi || s.AccessPoint != "" {
		t.Errorf("the status is %+v", s)
	}
}

func TestOneCapHoldsForAllEventsAndOutlastsAKill(t *testing.T) {
	const limit, piece = 4 << 20, 32 << 10
	state := t.TempDir()
	if err := owner.Amend(state, owner.Change{DataCap: new(int64(limit))}); err != nil {
		t.Fatal(err)
	}
	a, b := open(t, state), open(t, state)
	for a.Withheld() == nil || b.Withheld() == nil {
		for _, m := range []*Monitor{a, b} {
			if m.Withheld() == nil {
				m.Count(piece)
			}
		}
	}
	if moved := a.Moved() + b.Moved(); moved < limit || moved > limit+2*unsettledBytes {
		t.Errorf("they moved %d bytes under a cap of %d", moved, limit)
	}
	restarted := open(t, state) // and neither was closed
	if restarted.Withheld() == nil {
		t.Error("a restart lifted the cap")
	}
	if err := owner.ResetUsed(state); err != nil {
		t.Fatal(err)
	}
	if restarted.Refresh(); restarted.Withheld() != nil {
		t.Error("a reset did not lift it")
	}
}
