package phonelink

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"hyraxtube/internal/media/mediahttp"
)

const (
	// MaxRetryDelay is the longest that a phone waits between calls of its own
	// accord. A call that lasts longer than this is no failure.
	MaxRetryDelay = 10 * time.Second
	// MaxAppointment is the longest that a busy hub can have it wait.
	MaxAppointment = time.Minute
)

// ErrBusy reports a hub that cannot take a call now.
var ErrBusy = errors.New("it is taking no more calls for the moment")

// appointment is an ErrBusy that says how soon the hub expects to have a turn free.
type appointment struct{ in time.Duration }

func (appointment) Error() string { return ErrBusy.Error() }
func (appointment) Unwrap() error { return ErrBusy }

// TurnAway answers a call that the hub cannot take. The phone calls again after
// the wait or, if that is 0, at its own pace.
func TurnAway(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Connection", "close")
	mediahttp.WriteBusy(w, wait, ErrBusy.Error())
}

// busy is the reverse of TurnAway.
func busy(answer http.Header) error {
	seconds, err := strconv.ParseUint(answer.Get("Retry-After"), 10, 31)
	if err != nil || seconds == 0 {
		return ErrBusy
	}
	return appointment{min(time.Duration(seconds)*time.Second, MaxAppointment)}
}

// RetryDelay is a phone's wait before it calls again after a failure. Unless the
// hub gave it an appointment, that grows by half with each. The jitter, from 0
// to 1, keeps a stadium of phones from calling a restarted hub all at once.
func RetryDelay(failure error, failures int, jitter float64) time.Duration {
	if a, ok := errors.AsType[appointment](failure); ok {
		return a.in + time.Duration(jitter*float64(time.Second))
	}
	delay := 200 * time.Millisecond
	for ; failures > 1 && delay < MaxRetryDelay; failures-- {
		delay += delay / 2
	}
	return time.Duration(float64(min(delay, MaxRetryDelay)) * (1 + 2*jitter) / 3)
}
