package hub

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"hyraxtube/internal/phonelink"
)

const (
	// callsPerCore is how many calls are taken in a second. After a restart every
	// phone calls at once, and at this pace they leave most of each core to viewers.
	callsPerCore = 160
	// turnsWhenBehind is how many turns a call takes up while viewers are kept waiting.
	turnsWhenBehind = 3
	// longestHold is how long a call waits for its turn. One that would wait longer
	// is turned away with an appointment, since thousands that kept on trying would
	// cost more than those that got through.
	longestHold = time.Second
	// mostAdmitting is how many calls may wait for the catalog. On a slow disk, more
	// would outwait their phones' patience, and the hub would work for calls that had ended.
	mostAdmitting = 64
)

// switchboard decides when a phone's call is taken.
type switchboard struct {
	behind     func() bool
	pace       *rate.Limiter
	lines      *semaphore.Weighted
	admitting  atomic.Int64
	complaints rate.Sometimes

	mu     sync.Mutex // guards booked
	booked time.Time  // the last appointment
}

// newSwitchboard gives phones three quarters of the hub's descriptors, so that
// viewers and the organiser can always reach it.
func newSwitchboard(descriptors int, behind func() bool) *switchboard {
	const burst = 20
	return &switchboard{
		behind:     behind,
		pace:       rate.NewLimiter(rate.Limit(callsPerCore*runtime.GOMAXPROCS(0)), burst),
		lines:      semaphore.NewWeighted(int64(descriptors / 4 * 3)),
		complaints: rate.Sometimes{Interval: time.Minute},
	}
}

// take waits for a call's turn. One that is taken has a line until release. Another
// may be given a wait, after which there should be a turn for it.
func (s *switchboard) take(ctx context.Context) (wait time.Duration, taken bool) {
	if !s.lines.TryAcquire(1) {
		s.complaints.Do(func() {
			slog.WarnContext(ctx, "phones are being turned away; raise the hub's limit of open files (ulimit -Hn, or LimitNOFILE)")
		})
		return 0, false
	}
	ctx, cancel := context.WithTimeout(ctx, longestHold)
	defer cancel()
	turns := 1
	if s.behind() {
		turns = turnsWhenBehind
	}
	if s.pace.WaitN(ctx, turns) != nil || s.admitting.Load() >= mostAdmitting {
		s.release()
		return s.book(), false
	}
	return 0, true
}

// book returns the wait until the next free appointment, or 0 if no phone would wait so long.
// They are at the full pace, however busy the hub is now: a phone can be turned away again, but not called sooner.
func (s *switchboard) book() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	wait := max(s.booked.Sub(now), longestHold) + time.Duration(float64(time.Second)/float64(s.pace.Limit()))
	if wait > phonelink.MaxAppointment {
		return 0
	}
	s.booked = now.Add(wait)
	return wait
}

func (s *switchboard) release() { s.lines.Release(1) }

// admit notes that a call waits for the hub alone, until done is called.
func (s *switchboard) admit() (done func()) {
	s.admitting.Add(1)
	return func() { s.admitting.Add(-1) }
}
