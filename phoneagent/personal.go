package phoneagent

import (
	"context"
	"errors"
	"net/netip"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// PersonalLink asks the hub for a link that signs a phone's guest in on a
// browser, or ties another phone to them. It does not disturb a running agent.
func PersonalLink(ctx context.Context, w Where) (string, error) {
	m, err := w.current()
	if err != nil {
		return "", err
	}
	if !m.Admitted {
		return "", media.Errorf(media.ErrNotFound, "this phone has not reached the hub yet; run hyrax-agent join first")
	}
	welcome, err := ask(ctx, m.URL(), phonelink.Hello{Credential: m.Credential, WantLink: true})
	if m.Left = errors.Is(err, phonelink.ErrLeft); m.Left {
		err = whyOut(m.Membership)
	}
	return welcome.Link, err
}

// ask makes a call that ends with the hub's answer.
func ask(ctx context.Context, hub phonelink.JoinURL, hello phonelink.Hello) (phonelink.Welcome, error) {
	uplink, err := phonelink.Dial(ctx, hub, netip.Addr{})
	if err != nil {
		return phonelink.Welcome{}, err
	}
	defer uplink.Close()
	return uplink.Greet(ctx, hello)
}
