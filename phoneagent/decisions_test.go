package phoneagent

import (
	"testing"
	"time"
)

func TestRetryDelay(t *testing.T) {
	if first := retryDelay(1, 1); first > 250*time.Millisecond {
		t.Errorf("the first retry waits %v", first)
	}
	if least, most := retryDelay(1000, 0), retryDelay(1000, 1); least != maxDelay/3 || most != maxDelay {
		t.Errorf("late retries wait from %v to %v", least, most)
	}
}
