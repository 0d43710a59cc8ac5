package phoneagent

import (
	"testing"
	"time"

	"hyraxtube/internal/phonelink"
)

func TestRetryDelay(t *testing.T) {
	if first := retryDelay(1, 1); first > 250*time.Millisecond {
		t.Errorf("the first retry waits %v", first)
	}
	if least, most := retryDelay(1000, 0), retryDelay(1000, 1); least != maxDelay/3 || most != maxDelay {
		t.Errorf("late retries wait from %v to %v", least, most)
	}
}

func TestMatters(t *testing.T) {
	type status = phonelink.Status
	for _, c := range []struct {
		old, now status
		want     bool
	}{
		{status{}, status{}, false},
		{status{}, status{Battery: 80}, true},
		{status{Battery: 80}, status{Battery: 77}, false},
		{status{Battery: 80}, status{Battery: 75}, true},
		{status{Battery: 21}, status{Battery: 20}, true},
		{status{Battery: 80}, status{Battery: 80, Charging: true}, true},
		{status{AccessPoint: "a"}, status{AccessPoint: "b"}, true},
		{status{Signal: -60, LinkSpeed: 100}, status{Signal: -66, LinkSpeed: 72}, false},
		{status{Signal: -60}, status{Signal: -70}, true},
		{status{LinkSpeed: 100}, status{LinkSpeed: 50}, true},
	} {
		if got := matters(c.old, c.now); got != c.want {
			t.Errorf("matters(%+v, %+v) = %v", c.old, c.now, got)
		}
	}
}
