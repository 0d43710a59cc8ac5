package web

import (
	"testing"
	"time"

	"hyraxtube/internal/media"
)

// It is just past midnight here, and still the day before in UTC.
var testClock = clock{time.FixedZone("", 2*3600), time.Date(2026, 6, 1, 22, 30, 0, 0, time.UTC)}

func TestWhen(t *testing.T) {
	for _, tt := range []struct {
		source media.TimeSource
		ago    time.Duration
		want   string
	}{
		{media.TimeTag, time.Second, "00:29:59"},
		{media.TimeTag, time.Hour, "1 Jun, 23:30:00"},
		{media.TimeHeader, 365 * 24 * time.Hour, "2 Jun 2025, 00:30:00"},
		{media.TimeUpload, 0, "Uploaded 00:30"},
		{media.TimeModified, time.Hour, "Saved 1 Jun, 23:30"},
		{media.TimeNameDay, 0, "Some time on 2 Jun"},
	} {
		it := item{clock: testClock}
		it.Start, it.TimeSource = testClock.now.Add(-tt.ago), tt.source
		if got := it.When(); got != tt.want {
			t.Errorf("%s, %v ago: %q, want %q", tt.source, tt.ago, got, tt.want)
		}
	}
}

func TestLength(t *testing.T) {
	for d, want := range map[time.Duration]string{
		100 * time.Millisecond: "0:01", 59600 * time.Millisecond: "1:00", time.Hour + 65*time.Second: "1:01:05",
	} {
		var it item
		if it.Duration = d; it.Length() != want {
			t.Errorf("%v: %q, want %q", d, it.Length(), want)
		}
	}
}

func TestCurveLeavesOutWhatWasNotMeasured(t *testing.T) {
	var it item
	it.Rating.Curve = []byte{80, media.Unmeasured, 0}
	if got, want := it.Curve(), "M0.05 100v-80h.9V100zM2.05 100v-1h.9V100z"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}
