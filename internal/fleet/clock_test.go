package fleet

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Whatever the delays, a right clock is left alone, and a wrong one is
// corrected to within what the quickest round trip leaves in doubt.
func TestClockOffset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		millis := func(label string, lo, hi int) time.Duration {
			return time.Duration(rapid.IntRange(lo, hi).Draw(t, label)) * time.Millisecond
		}
		truth, now, quickest := millis("offset", -1e7, 1e7), time.Unix(1.8e9, 0), time.Hour
		var readings []reading
		for range clockReadings {
			there, back := millis("there", 0, 900), millis("back", 0, 900)
			readings = append(readings, reading{asked: now, took: there + back, said: now.Add(there + truth)})
			now, quickest = now.Add(there+back), min(quickest, there+back)
		}
		if got := clockOffset(readings); (got-truth).Abs() > quickest+clockSlack || truth == 0 && got != 0 {
			t.Fatalf("offset %v, want %v", got, truth)
		}
	})
}
