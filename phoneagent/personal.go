package phoneagent

import (
	"context"
	"errors"
	"net/netip"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/ledger"
)

// PersonalLink asks the hub for a link that signs a state directory's guest in
// on a browser, or ties another phone to them. It does not disturb a running agent.
func PersonalLink(ctx context.Context, state string) (string, error) {
	snap, err := readJoined(state)
	if err != nil {
		return "", err
	}
	m := snap.Membership
	if !m.Admitted {
		return "", media.Errorf(media.ErrNotFound, "this phone has not reached the hub yet; run hyrax-agent join first")
	}
	uplink, err := phonelink.Dial(ctx, phonelink.JoinURL{Base: m.Base, Key: m.Hub}, netip.Addr{})
	if err != nil {
		return "", err
	}
	defer uplink.Close()
	welcome, err := uplink.Greet(ctx, phonelink.Hello{Credential: m.Credential, WantLink: true})
	if errors.Is(err, phonelink.ErrLeft) {
		err = hasLeft(m)
	}
	return welcome.Link, err
}

// readJoined reads a state directory whose guest is part of an event.
func readJoined(state string) (ledger.Snapshot, error) {
	snap, err := ledger.Read(state)
	switch {
	case errors.Is(err, ledger.ErrNotJoined), err == nil && !snap.Membership.Joined():
		return snap, media.Errorf(media.ErrNotFound, "no event has been joined in %s; run hyrax-agent join first, or give its --state", state)
	case snap.Membership.Left:
		return snap, hasLeft(snap.Membership)
	}
	return snap, err
}

func hasLeft(m ledger.Membership) error {
	return media.Errorf(phonelink.ErrLeft, "you have left %q, and the hub has erased what you shared. This phone has stopped sharing for good, "+
		"and your own files are untouched. To take part again, join with a new --state", m.Rules.Event.Name)
}
