package live

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// maxSeats is how many listeners one credential may have in an event. One more
// displaces the oldest, which on a phone has most likely died in silence.
const maxSeats = 16

// seat is a listener's place in a room.
type seat struct{ displace context.CancelFunc }

// Listener is one connection to a browser.
type Listener struct {
	Event media.EventID
	Key   access.Key
	// Identify returns who holds the credential now. It is asked before each
	// look at the news, so a reveal, a block or a leave needs no signal.
	Identify func(context.Context) (access.Caller, error)
	// Send must give up on a browser that is slow, which holds batches in memory.
	Send func(context.Context, Message) error
}

// pace returns the time between a listener's looks. A message makes a page
// search again, so in a large crowd each hears less often, and the hub's load
// stays at some 200 looks a second.
func pace(listeners int) time.Duration {
	return min(max(time.Duration(listeners)*5*time.Millisecond, 300*time.Millisecond), 30*time.Second)
}

// standing is what decides which of other guests' items a caller can see.
type standing struct {
	guest              media.GuestID
	browses, organises bool
}

func standingOf(c access.Caller, event media.EventID) standing {
	g, _ := c.GuestIn(event)
	return standing{g.ID, c.Browses(event), c.Organises(event)}
}

// Listen sends a listener its messages, of which the first is "stale". It
// returns nil once it has sent "gone", and otherwise why it stopped.
func (f *Feed) Listen(ctx context.Context, l Listener) error {
	ctx, displace := context.WithCancel(ctx)
	defer displace()
	r, seen, leave := f.sit(l, &seat{displace})
	defer leave()

	var was standing
	var told Call
	for first := true; ; first = false {
		// Only what came before the caller is identified is theirs to hear.
		latest := seen.last()
		call, called := r.call.Get()
		caller, err := l.Identify(ctx)
		if errors.Is(err, media.ErrNoCredential) || errors.Is(err, media.ErrNotFound) || err == nil && !caller.Attends(l.Event) {
			return l.Send(ctx, Message{Type: "gone"})
		} else if err != nil {
			return err
		}
		is := standingOf(caller, l.Event)
		n := news{stale: first || is != was}
		for was = is; seen != latest; {
			seen = seen.next.Load()
			seen.tell(&n, caller, l.Event)
		}
		if m, some := n.message(); some {
			if err := l.Send(ctx, m); err != nil {
				return err
			}
		}
		if now := time.Now(); call != told && (call.Until.After(now) || told.Until.After(now)) {
			if err := l.Send(ctx, call.message(now)); err != nil {
				return err
			}
		}
		told = call

		wait := pace(f.audience())
		select {
		case <-time.After(wait/2 + rand.N(wait)): // so that a crowd does not move in step
		case <-called:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// sit seats a listener, and returns the last batch that is not for them.
func (f *Feed) sit(l Listener, s *seat) (r *room, latest *batch, leave func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r = f.room(l.Event)
	seats := r.seats[l.Key]
	if len(seats) == maxSeats {
		seats[0].displace()
		seats = seats[1:]
	}
	r.seats[l.Key] = append(seats, s)
	f.listeners++
	return r, r.latest, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.listeners--
		if r.seats[l.Key] = slices.DeleteFunc(r.seats[l.Key], func(other *seat) bool { return other == s }); len(r.seats[l.Key]) == 0 {
			delete(r.seats, l.Key)
		}
	}
}
