package lending

import (
	"testing"
	"time"
)

func TestWhatBarsALender(t *testing.T) {
	const delivered offence = -1
	for name, c := range map[string]struct {
		history []offence
		apart   time.Duration
		faults  int
		barred  bool
	}{
		"one lie":                       {[]offence{lied}, 0, 3, true},
		"three stalls":                  {[]offence{stalled, stalled, stalled}, time.Minute, 3, true},
		"one stall that fails three":    {[]offence{stalled, stalled, stalled}, time.Millisecond, 1, false},
		"three stalls over a match":     {[]offence{stalled, stalled, stalled}, 20 * time.Minute, 1, false},
		"stalls that it made up for":    {[]offence{stalled, stalled, delivered, stalled}, time.Minute, 2, false},
		"a phone that keeps on roaming": {[]offence{slipped, slipped, slipped, slipped}, time.Minute, 2, false},
		"a lie straight after a stall":  {[]offence{stalled, lied}, time.Millisecond, 3, true},
	} {
		var r record
		now := time.Unix(1e9, 0)
		for _, o := range c.history {
			if now = now.Add(c.apart); o == delivered {
				r.deliver(now)
			} else {
				r.commit(o, now)
			}
		}
		if r.faultsAt(now) != c.faults || r.barred(now) != c.barred || r.auditDue(now) == c.barred {
			t.Errorf("%s: %+v", name, r)
		}
		if later := now.Add(barLasts); r.barred(later) || r.paused(later) || r.faultsAt(later) > 0 {
			t.Errorf("%s: it is never forgiven", name)
		}
	}
}
