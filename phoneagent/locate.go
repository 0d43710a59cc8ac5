package phoneagent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/ledger"
)

// locate returns the directory of the event that the join URL leads to. If the
// phone has not seen that URL's code before, it returns the hub's description too.
func (a *agent) locate(ctx context.Context) (dir string, described *phonelink.Welcome, err error) {
	places, _ := ledger.Places(a.State) // if it is this event's that cannot be read, opening it says so
	places = slices.DeleteFunc(places, func(p ledger.Place) bool { return p.Hub != a.Hub.Key })
	for _, p := range places {
		if p.Code == a.Hub.Code && p.Secret == a.Hub.Secret {
			return p.Dir, nil, nil
		}
	}
	welcome, err := a.describe(ctx, a.Yes || len(places) > 0)
	return ledger.DirOf(a.State, a.Hub.Key, welcome.Event.ID), &welcome, err
}

// describe asks the hub about the event, without joining it. It may wait for a
// hub that is down, but not while a new guest is waiting to be asked.
func (a *agent) describe(ctx context.Context, wait bool) (phonelink.Welcome, error) {
	retry := retries{console: a.console}
	for {
		welcome, err := ask(ctx, a.Hub, phonelink.Hello{Code: a.Hub.Code, Secret: a.Hub.Secret})
		if refused(err) {
			return welcome, fmt.Errorf("the hub refused this phone: %w", err)
		}
		if err == nil || errors.Is(err, phonelink.ErrWrongHub) || !wait || !retry.wait(ctx, err) {
			return welcome, err
		}
	}
}
