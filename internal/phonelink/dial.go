package phonelink

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

// Uplink is a phone's end of a call. Dial it, Greet the hub, then Serve.
type Uplink struct {
	// Local is the phone's address on the way to the hub, and Remote the hub's.
	Local, Remote netip.Addr
	// Clock is the phone's, which the hub reads. Dial sets it to time.Now.
	Clock  func() time.Time
	tunnel *tunnel
	meter  atomic.Pointer[func(int)]
}

// Dial calls the hub of a join URL, from the given address if it is valid.
func Dial(ctx context.Context, hub JoinURL, from netip.Addr) (*Uplink, error) {
	dialer := net.Dialer{Control: LimitUnsent}
	if from.IsValid() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, 0))
	}
	connect := connector(dialer.DialContext)
	if runtime.GOOS == "android" {
		connect = connect.lookingUp(hub)
	}
	return dial(ctx, hub, connect)
}

func dial(ctx context.Context, hub JoinURL, connect connector) (*Uplink, error) {
	u := &Uplink{Clock: time.Now}
	u.Meter(func(int) {})
	var tcp atomic.Pointer[batched]
	transport := &http.Transport{DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := connect(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		tcp.Store(newBatched(conn, func(n int) { (*u.meter.Load())(n) }))
		return tcp.Load(), nil
	}}
	// The tunnel inside is encrypted and pinned to the hub's key, and nothing is
	// said outside it. So a hub may have any certificate, or sign its own.
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true} //nolint:gosec // as above
	defer transport.CloseIdleConnections()
	client := &http.Client{
		Transport:     transport,
		Timeout:       greetingTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	socket, answer, err := websocket.Dial(ctx, hub.Base+Path, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the socket owns it
	if answer != nil && answer.StatusCode == http.StatusServiceUnavailable {
		err = busy(answer.Header)
	}
	if err != nil {
		return nil, fmt.Errorf("reach the hub at %s: %w", hub.Base, err)
	}
	u.Local, u.Remote = addressOf(tcp.Load().LocalAddr()), addressOf(tcp.Load().RemoteAddr())
	u.tunnel = newTunnel(socket, func(c net.Conn) net.Conn { return gathered{tls.Client(c, hub.Key.pinned()), tcp.Load()} })
	return u, nil
}

func addressOf(end net.Addr) netip.Addr {
	tcp, _ := end.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap()
}

// Meter has count called with the bytes that cross from now on, either way.
func (u *Uplink) Meter(count func(bytes int)) { u.meter.Store(&count) }

// Greet checks the hub's key and sends it hello. If the hub refuses, the error
// is of one of package media's kinds; after any error the call is over.
func (u *Uplink) Greet(ctx context.Context, hello Hello) (Welcome, error) {
	hello.Version = Version
	var a answer
	err := u.tunnel.greet(ctx, func() error {
		if err := u.tunnel.send(hello); err != nil {
			return fmt.Errorf("greet the hub: %w", err)
		}
		if err := u.tunnel.receive(&a); err != nil {
			return fmt.Errorf("hear the hub's answer: %w", err)
		}
		if a.Status != 0 {
			return refusal(a.Status, a.Refusal)
		}
		return nil
	})
	return a.Welcome, err
}

// Close hangs up.
func (u *Uplink) Close() error { return u.tunnel.Close() }

// refusal turns the other side's "no" back into an error of the same kind.
func refusal(status int, reason string) error {
	if kind := mediahttp.KindOf(status); kind != nil {
		return media.Errorf(kind, "%s", reason)
	}
	return fmt.Errorf("status %d: %s", status, reason)
}
