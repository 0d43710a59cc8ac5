package hubtest

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Air stands between a phone and a hub, and counts what crosses.
type Air struct {
	// Event is the event as a phone joins it through the Air.
	Event Event
	// Up and Down are the bytes of TCP payload from the phone, and to it.
	Up, Down atomic.Int64
}

// NewAir relays connections to an event's hub until the test ends.
func NewAir(t testing.TB, e Event) *Air {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	hub := strings.Split(e.JoinURL, "/")[2]
	air := &Air{Event: e}
	air.Event.JoinURL = strings.Replace(e.JoinURL, hub, listener.Addr().String(), 1)
	var relays sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		relays.Wait()
	})
	relays.Go(func() {
		for {
			phone, err := listener.Accept()
			if err != nil {
				return
			}
			relays.Go(func() { air.relay(t.Context(), phone, hub) })
		}
	})
	return air
}

func (a *Air) relay(ctx context.Context, phone net.Conn, address string) {
	defer phone.Close()
	hub, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	defer hub.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pass := func(to, from net.Conn, count *atomic.Int64) {
		defer cancel()
		_, _ = io.Copy(counted{to, count}, from) // either end may hang up
	}
	go pass(hub, phone, &a.Up)
	go pass(phone, hub, &a.Down)
	<-ctx.Done()
}

type counted struct {
	io.Writer
	count *atomic.Int64
}

func (c counted) Write(p []byte) (int, error) {
	c.count.Add(int64(len(p)))
	return c.Writer.Write(p)
}
