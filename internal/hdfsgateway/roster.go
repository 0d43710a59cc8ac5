package hdfsgateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/watch"
)

// roster is the phones that are here or within their grace, and what each shows.
type roster struct {
	running sync.WaitGroup // of the phones

	listing sync.Mutex // guards what follows; it is taken before a phone's
	guests  map[media.GuestID][]*phone
	// claims says which phone shows a key, since several of its owner's may hold an item.
	claims map[string]*phone
}

func newRoster() roster {
	return roster{guests: map[media.GuestID][]*phone{}, claims: map[string]*phone{}}
}

// Attend speaks for a phone for as long as ctx and its call last.
func (g *Gateway) Attend(ctx context.Context, call *fleet.Phone) {
	p := g.arrive(call)
	if p == nil {
		return
	}
	g.Logs.FollowTexts(ctx, call, p.setTexts)
	// Logs get no grace: the call may have ended because their owner withdrew them.
	p.setTexts(nil)
	p.update(func() { p.calls, p.left = p.calls-1, time.Now() })
}

// arrive returns nil if the gateway has stopped.
func (g *Gateway) arrive(call *fleet.Phone) *phone {
	g.listing.Lock()
	defer g.listing.Unlock()
	if g.stopping.Load() {
		return nil
	}
	for _, p := range g.guests[call.Guest.ID] {
		if p.id == call.ID {
			p.update(func() { p.calls, p.audit = p.calls+1, time.Time{} })
			return p
		}
	}
	p := &phone{
		Gateway: g, id: call.ID, guest: call.Guest, calls: 1,
		woken: make(chan struct{}, 1), shown: map[string]*shown{}, due: map[string]appointment{},
	}
	g.guests[p.guest.ID] = append(g.guests[p.guest.ID], p)
	g.running.Go(func() { p.run(g.life) })
	return p
}

// forget takes a phone off the roster, unless it has just come back.
func (r *roster) forget(p *phone) bool {
	r.listing.Lock()
	defer r.listing.Unlock()
	if !p.gone() {
		return false
	}
	rest := slices.DeleteFunc(r.guests[p.guest.ID], func(other *phone) bool { return other == p })
	if r.guests[p.guest.ID] = rest; len(rest) == 0 {
		delete(r.guests, p.guest.ID)
	}
	return true
}

// stopPatience is how long a hub that is stopping waits for one more file or phone to be withdrawn.
const stopPatience = 5 * time.Second

// dismissAll returns once every phone has been withdrawn, or has failed to be.
func (g *Gateway) dismissAll() {
	g.listing.Lock()
	g.stopping.Store(true)
	g.listing.Unlock()
	g.eachPhone((*phone).lookAtAll)
	var watchdog sync.WaitGroup
	watchdog.Go(func() {
		left := func() int { return g.claimed() + len(g.places) }
		for before := left(); watch.Sleep(g.life, stopPatience) == nil && left() < before; {
			before = left()
		}
		g.end()
	})
	g.running.Wait()
	g.end()
	watchdog.Wait()
}

func (r *roster) eachPhone(do func(*phone)) {
	r.listing.Lock()
	defer r.listing.Unlock()
	for _, phones := range r.guests {
		for _, p := range phones {
			do(p)
		}
	}
}

// claim reports whether it is p that shows a key.
func (r *roster) claim(key string, p *phone) bool {
	r.listing.Lock()
	defer r.listing.Unlock()
	if r.claims[key] == nil {
		r.claims[key] = p
	}
	return r.claims[key] == p
}

// release leaves a key to another phone of the same guest's.
func (r *roster) release(key string, p *phone) {
	r.listing.Lock()
	delete(r.claims, key)
	r.listing.Unlock()
	r.lookAt(key, p.guest.ID)
}

func (r *roster) isClaimed(key string) bool {
	r.listing.Lock()
	defer r.listing.Unlock()
	return r.claims[key] != nil
}

func (r *roster) claimed() int {
	r.listing.Lock()
	defer r.listing.Unlock()
	return len(r.claims)
}

// lookAt has each of a guest's phones settle a key.
func (r *roster) lookAt(key string, guest media.GuestID) {
	r.listing.Lock()
	defer r.listing.Unlock()
	for _, p := range r.guests[guest] {
		p.look(key)
	}
}

// followItems needs no cursor, since a phone that arrives looks at all that it holds.
func (g *Gateway) followItems(ctx context.Context) {
	head, _ := g.Catalog.Head()
	g.eachPhone((*phone).lookAtAll) // some may have come before that
	g.Catalog.Follow(ctx, head, func(items []media.Item, _ int64) error {
		for _, it := range items {
			g.lookAt(storage.OriginalKey(it), it.Owner)
		}
		return nil
	})
}

// followEvents notices an event that is sealed, revealed or deleted. It polls,
// because the time of a reveal comes with no change to the catalog.
func (g *Gateway) followEvents(ctx context.Context) {
	var before map[media.EventID]bool
	for watch.Sleep(ctx, time.Second) == nil {
		events, err := g.Catalog.Events(ctx)
		if err != nil {
			g.complain(ctx, err)
			continue
		}
		now := map[media.EventID]bool{} // which are sealed
		for _, e := range events {
			now[e.ID] = e.Sealed(time.Now())
		}
		g.eachPhone(func(p *phone) {
			was, existed := before[p.guest.Event]
			if is, exists := now[p.guest.Event]; is != was || exists != existed {
				p.lookAtAll()
			}
		})
		before = now
	}
}
