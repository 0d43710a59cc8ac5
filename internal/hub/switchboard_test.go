package hub

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func never() bool { return false }

func TestCallsGiveWayToViewersAndStillGetThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, taken := newSwitchboard(1<<20, func() bool { return true }), 0
		s.pace.SetLimit(300)
		for end := time.Now().Add(10 * time.Second); time.Now().Before(end) && takes(t, s); {
			taken++
		}
		if want := 3000 / turnsWhenBehind; taken < want || taken > want+20 {
			t.Errorf("%d calls were taken, want about %d", taken, want)
		}
	})
}

func takes(t *testing.T, s *switchboard) bool {
	_, taken := s.take(t.Context())
	return taken
}

func TestPhonesThatKeepTheirAppointmentsAreTakenAtTheFullPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const seconds = 10
		s, began := newSwitchboard(1<<20, never), time.Now()
		s.pace.SetLimit(300) // however many cores there are
		var calls sync.WaitGroup
		var missed atomic.Int64
		for range seconds * 300 {
			calls.Go(func() {
				if wait, taken := s.take(t.Context()); !taken {
					if time.Sleep(wait); !takes(t, s) {
						missed.Add(1)
					}
				}
			})
		}
		calls.Wait()
		if took := time.Since(began); missed.Load() > 0 || took > seconds*time.Second {
			t.Errorf("%d were turned away twice, and all took %v", missed.Load(), took)
		}
	})
}

func TestAStormOfCallsIsPacedAndTheRestTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := newSwitchboard(1<<20, never), time.Now()
		inHold := int64(callsPerCore * runtime.GOMAXPROCS(0) * int(longestHold/time.Second))
		var taken atomic.Int64
		var calls sync.WaitGroup
		for range inHold + 200 {
			calls.Go(func() {
				if takes(t, s) {
					taken.Add(1)
				}
			})
		}
		calls.Wait()
		if n, took := taken.Load(), time.Since(began); n < inHold || n > inHold+20 || took > longestHold || took < longestHold*9/10 {
			t.Errorf("%d calls were taken in %v, want about %d in %v", n, took, inHold, longestHold)
		}
		if !takes(t, s) {
			t.Error("a phone that called again was turned away")
		}
	})
}

func TestCallsAreTurnedAwayWhileTheHubHasNoRoom(t *testing.T) {
	s := newSwitchboard(4, never)
	var done func()
	for range mostAdmitting {
		done = s.admit()
	}
	if takes(t, s) {
		t.Error("a call was taken while the catalog was behind")
	}
	done()
	for i, want := range []bool{true, true, true, false} {
		if takes(t, s) != want {
			t.Errorf("with four descriptors, whether call %d is taken should be %v", i+1, want)
		}
	}
	if s.release(); !takes(t, s) {
		t.Error("a line that was released stayed busy")
	}
}

func TestAGreetingThatPanicsFreesItsLine(t *testing.T) {
	h := &Hub{switchboard: newSwitchboard(4, never), running: t.Context()}
	defer func() {
		if recover() == nil || !h.switchboard.lines.TryAcquire(3) {
			t.Error("the greeting did not panic, or its line stayed busy")
		}
	}()
	h.answerPhone(nil, httptest.NewRequest(http.MethodGet, "/", nil))
}
