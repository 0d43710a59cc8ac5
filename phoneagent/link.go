package phoneagent

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/direct"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// link keeps the phone connected to the hub.
type link struct {
	*agent
	direct   *direct.Server // nil until there is an address to listen on
	failures int            // since the last call that lasted
	said     string         // why the hub is out of reach, as the owner last heard it
}

func newLink(ctx context.Context, a *agent) (l *link, err error) {
	l = &link{agent: a}
	if a.Listen != "" {
		l.direct, err = direct.Listen(ctx, a.Listen, a.ledger, a.doubt)
	}
	return l, err
}

func (l *link) close() {
	if l.direct != nil {
		l.direct.Close()
		l.direct = nil
	}
}

// describe asks the hub about the event, without joining it. It waits for a
// hub that is down, unless an owner is waiting to be asked.
func (l *link) describe(ctx context.Context) (welcome phonelink.Welcome, err error) {
	for {
		var uplink *phonelink.Uplink
		if uplink, err = l.dial(ctx); err == nil {
			welcome, err = uplink.Greet(ctx, phonelink.Hello{Code: l.Hub.Code, Secret: l.Hub.Secret})
			_ = uplink.Close()
		}
		switch {
		case refused(err):
			return welcome, fmt.Errorf("the hub refused this phone: %w", err)
		case err == nil, errors.Is(err, phonelink.ErrWrongHub), !l.Yes && !l.ledger.Membership().Joined():
			return welcome, err
		}
		if !l.backOff(ctx, err) {
			return welcome, err
		}
	}
}

// run calls the hub again and again, until ctx ends or the hub refuses.
func (l *link) run(ctx context.Context) error {
	for {
		err := l.call(ctx)
		if errors.Is(err, phonelink.ErrLeft) {
			l.amend(func(m *ledger.Membership) { m.Left = true })
			return hasLeft(l.ledger.Membership())
		}
		if refused(err) {
			return fmt.Errorf("the hub refused this phone: %w", err)
		}
		if !l.backOff(ctx, err) {
			return nil
		}
	}
}

// refused reports whether the hub gave an answer that calling again will not change.
func refused(err error) bool {
	kinds := []error{media.ErrInvalid, media.ErrUnsupported, media.ErrNoCredential, media.ErrForbidden, media.ErrNotFound}
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

var errHungUp = errors.New("the connection was lost")

// call makes one call, and returns why it ended.
func (l *link) call(ctx context.Context) error {
	uplink, err := l.dial(ctx)
	if err != nil {
		return err
	}
	defer uplink.Close()
	m := l.ledger.Membership()
	hello := phonelink.Hello{Code: m.Code, Secret: m.Secret, Credential: m.Credential, Name: m.Name, OffWall: m.OffWall}
	hello.Head, hello.Told = l.ledger.Counters()
	if hello.Direct, err = l.listen(ctx, uplink.Local); err != nil {
		return err
	}
	welcome, err := uplink.Greet(ctx, hello)
	if err != nil {
		return err
	}
	if welcome.Event.ID != m.Rules.Event.ID {
		return l.otherEvent()
	}
	began := time.Now()
	l.direct.Admit(welcome)
	l.amend(func(m *ledger.Membership) {
		m.Rules.Event, m.Rules.Offset, m.Connected = welcome.Event, rules.ClockOffset(welcome.Now, began), true
		m.Admitted, m.Briefing, m.OffWall = true, welcome.Briefing, nil
	})
	l.askForReview()
	l.said = ""
	l.console.Say("Connected to the hub.")
	if !m.Admitted {
		l.console.Say("To caption, hide or delete your items in a browser, or to leave the event, run hyrax-agent link.")
	}

	uplink.Serve(ctx, &call{agent: l.agent, direct: l.direct})

	l.direct.Dismiss()
	l.amend(func(m *ledger.Membership) { m.Connected = false })
	if time.Since(began) > maxDelay {
		l.failures = 0
	}
	return errHungUp
}

// amend lets a call go on even if the phone's storage is full.
func (l *link) amend(edit func(*ledger.Membership)) {
	if err := l.ledger.Amend(edit); err != nil {
		l.console.Say("Cannot save: %v", err)
	}
}

// dial calls from the address that the owner chose for viewers, because the
// hub sends them only to the address that it sees.
func (l *link) dial(ctx context.Context) (*phonelink.Uplink, error) {
	if l.Listen != "" && !l.direct.Addr().Addr().IsUnspecified() {
		uplink, err := phonelink.Dial(ctx, l.Hub, l.direct.Addr().Addr())
		if err == nil || errors.Is(err, syscall.ECONNREFUSED) {
			return uplink, err
		}
	}
	return phonelink.Dial(ctx, l.Hub, netip.Addr{})
}

// listen returns where viewers can reach a phone whose own address is local.
func (l *link) listen(ctx context.Context, local netip.Addr) (addr netip.AddrPort, err error) {
	if l.Listen == "" && (l.direct == nil || l.direct.Addr().Addr() != local) {
		l.close()
		if l.direct, err = direct.Listen(ctx, netip.AddrPortFrom(local, 0).String(), l.ledger, l.doubt); err != nil {
			return addr, err
		}
	}
	if addr = l.direct.Addr(); addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(local, addr.Port())
	}
	return addr, nil
}

// backOff waits before the next call, and reports false if ctx ended first.
func (l *link) backOff(ctx context.Context, err error) bool {
	if why := cause(err).Error(); why != l.said && ctx.Err() == nil {
		l.said = why
		l.console.Say("Cannot reach the hub: %s. Trying again.", why)
	}
	l.failures++
	return pause(ctx, retryDelay(l.failures, rand.Float64()))
}

const maxDelay = 10 * time.Second

// retryDelay grows by half with each failure. The jitter, from 0 to 1, keeps a
// stadium of phones from calling a restarted hub all at once.
func retryDelay(failures int, jitter float64) time.Duration {
	delay := 200 * time.Millisecond
	for ; failures > 1 && delay < maxDelay; failures-- {
		delay += delay / 2
	}
	return time.Duration(float64(min(delay, maxDelay)) * (1 + 2*jitter) / 3)
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
