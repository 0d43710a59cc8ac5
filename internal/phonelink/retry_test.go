package phonelink

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"
)

func TestRetryDelay(t *testing.T) {
	if first := RetryDelay(ErrBusy, 1, 1); first > 250*time.Millisecond {
		t.Errorf("the first retry waits %v", first)
	}
	if least, most := RetryDelay(ErrBusy, 1000, 0), RetryDelay(ErrBusy, 1000, 1); least != MaxRetryDelay/3 || most != MaxRetryDelay {
		t.Errorf("late retries wait from %v to %v", least, most)
	}
}

func TestAPhoneKeepsTheAppointmentThatItIsGiven(t *testing.T) {
	for given, want := range map[time.Duration]time.Duration{
		0:                        RetryDelay(ErrBusy, 1, 0.5),
		-time.Hour:               RetryDelay(ErrBusy, 1, 0.5),
		25900 * time.Millisecond: 25500 * time.Millisecond,
		time.Hour:                MaxAppointment + 500*time.Millisecond,
	} {
		answer := httptest.NewRecorder()
		TurnAway(answer, given)
		err := fmt.Errorf("reach the hub: %w", busy(answer.Header()))
		if got := RetryDelay(err, 1, 0.5); got != want || !errors.Is(err, ErrBusy) {
			t.Errorf("told %v, it waits %v after %v; want %v", given, got, err, want)
		}
	}
}
