package hub_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
)

func TestAPhoneThatIsSlowToFailItsProofsHoldsUpNoEviction(t *testing.T) {
	s := newScene(t, hub.Config{RackBudget: roomFor(4.5), HalfLife: brief})
	staller := hubtest.NewPhone(t).Connect(s.event)
	var stalling atomic.Bool
	var proofs atomic.Int64
	for i := range 3 {
		f, rating := shoot(t, fmt.Sprint("cold", i)), hubtest.Measured(t, 1)
		f.Map = func() ([]byte, error) {
			if !stalling.Load() {
				return rating, nil
			}
			proofs.Add(1)
			time.Sleep(200 * time.Millisecond) // which is longer than a copy is then left alone
			return nil, errors.New("not now")
		}
		s.popular(s.north.Await(s.publish(staller, f), "rated", hubtest.Item.Rated))
	}
	honest := hubtest.NewPhone(t).Connect(s.event)
	sound, asked := s.publish(honest, shoot(t, "sound")), s.publish(honest, shoot(t, "asked"))
	s.popular(sound)
	stalling.Store(true)
	s.north.Await(s.order(asked, 2), "on the server rack", hubtest.Item.OnServer)
	s.awaitEviction(t, sound)
	if n := proofs.Load(); n > 1 {
		t.Errorf("the phone was waited for %d times", n)
	}
}

func TestCollectingWhatIsLeftPinsWhatTheRackHas(t *testing.T) {
	s := newScene(t, hub.Config{RackBudget: roomFor(2.5), HalfLife: brief})
	phone := hubtest.NewPhone(t).Connect(s.event)
	collected := s.publish(phone, shoot(t, "collected"))
	s.popular(collected)
	s.organiser.Do("POST", s.at("/collection"), nil).Expect(204)
	warmer := s.publish(phone, shoot(t, "warmer"))
	s.popular(warmer)
	s.east.Upload(s.event, "file", shoot(t, "upload").Path).Expect(201)
	s.awaitEviction(t, warmer)
	if !s.north.Get(collected.Path()).Item().OnServer() {
		t.Error("what was collected has been evicted")
	}
}

func TestACopyInBulkGivesWayToOneThatIsAskedFor(t *testing.T) {
	s := newScene(t, hub.Config{})
	gate, phone := turnstile{make(chan string, 8), map[string]func(){}}, hubtest.NewPhone(t).Connect(s.event)
	bulk := shoot(t, "bulk")
	gate.guard(t, bulk)
	first, second := s.publish(phone, bulk), s.publish(phone, shoot(t, "asked"))
	s.organiser.Do("POST", s.at("/collection"), nil).Expect(204)
	<-gate.asked
	s.north.Await(s.order(second, 2), "on the server rack", hubtest.Item.OnServer)
	gate.pass[bulk.Name]()
	s.north.Await(first, "on the server rack", hubtest.Item.OnServer)
}
