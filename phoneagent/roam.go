package phoneagent

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"hyraxtube/phoneagent/direct"
)

// routePoll is how often to look for a change of address. The look sends nothing.
const routePoll = time.Second

var errMoved = errors.New("this phone's address changed")

// untilMoved returns a context that ends, with errMoved, when the phone's way to
// the hub changes. A connection from an address that is gone does not fail: it
// falls silent, and pings would take half a minute to find that out.
func (l *link) untilMoved(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	began := l.way()
	watching.Go(func() {
		for pause(ctx, routePoll) {
			if now := l.way(); now.hub != began.hub { // its address has only now been learnt
				began = now
			} else if now != began {
				cancel(errMoved)
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watching.Wait()
	}
}

// way is how a call would be made.
type way struct{ local, hub netip.Addr }

func (l *link) way() way {
	hub, _ := l.hubAddr.Get()
	if from := l.chosen.Addr(); specific(from) {
		if local := routeTo(hub, from); local.IsValid() {
			return way{local, hub}
		}
	}
	return way{routeTo(hub, netip.Addr{}), hub}
}

// routeTo returns the address that a packet to another would leave from, if it
// could leave. Connecting a UDP socket asks the kernel, even on Android.
func routeTo(to, from netip.Addr) netip.Addr {
	if !to.IsValid() {
		return netip.Addr{}
	}
	const discard = 9
	conn, err := net.DialUDP("udp", udpAddr(from, 0), udpAddr(to, discard))
	if err != nil {
		return netip.Addr{}
	}
	defer conn.Close()
	return conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
}

// isOurs reports whether the phone has an address now.
func isOurs(addr netip.Addr) bool {
	conn, err := net.ListenUDP("udp", udpAddr(addr, 0))
	return err == nil && conn.Close() == nil
}

func udpAddr(addr netip.Addr, port uint16) *net.UDPAddr {
	return net.UDPAddrFromAddrPort(netip.AddrPortFrom(addr, port))
}

func specific(addr netip.Addr) bool { return addr.IsValid() && !addr.IsUnspecified() }

// listen returns where viewers can reach a phone whose own address is local. The
// listener follows that address, unless the owner chose one that the phone still has.
func (l *link) listen(ctx context.Context, local netip.Addr) (addr netip.AddrPort, err error) {
	want := l.chosen
	if !want.IsValid() || !isOurs(want.Addr()) {
		want = netip.AddrPortFrom(local, want.Port())
	}
	if l.direct == nil || l.direct.Addr().Addr() != want.Addr() {
		l.close()
		if err := l.listenOn(ctx, want.String()); err != nil {
			return addr, err
		}
	}
	if addr = l.direct.Addr(); addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(local, addr.Port())
	}
	return addr, nil
}

func (l *link) listenOn(ctx context.Context, address string) (err error) {
	l.direct, err = direct.Listen(ctx, address, l.ledger, l.fitness, l.doubt)
	return err
}
