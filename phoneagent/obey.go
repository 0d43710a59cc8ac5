package phoneagent

import (
	"context"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/owner"
)

// refreshTerms takes in the owner's changes to the terms, until ctx ends.
func (a *agent) refreshTerms(ctx context.Context) {
	for pause(ctx, idlePoll) {
		a.fitness.Refresh()
	}
}

// narrate tells the owner when the terms begin and cease to hold originals back,
// and keeps the status where other processes can read it.
func (a *agent) narrate(ctx context.Context) {
	var said phonelink.Term
	for {
		status, changed := a.fitness.Get()
		if status.Room = 0; status != a.ledger.Membership().Fitness { // Room changes too often to store
			a.amend(func(m *ledger.Membership) { m.Fitness = status })
		}
		switch term := status.Withholding; term {
		case said:
		case "":
			a.console.Say("Sending originals again.")
		default:
			a.console.Say("No originals are sent for now, because %s. %s", term.Explain(), Remedy(term))
		}
		said = status.Withholding
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// Remedy says how an owner can lift a term.
func Remedy(term phonelink.Term) string {
	return map[phonelink.Term]string{
		phonelink.Paused:       "Run hyrax-agent resume to carry on.",
		phonelink.BatteryFloor: "Charge it, or see hyrax-agent terms --battery-floor.",
		phonelink.OnlyCharging: "Charge it, or run hyrax-agent terms --only-charging=false.",
		phonelink.DataCap:      "See hyrax-agent terms --data-cap and --reset-data.",
		phonelink.OnlyWiFi:     "Join Wi-Fi, or run hyrax-agent terms --only-wifi=false.",
	}[term]
}

// pausePatience is how long Pause waits for the running agents.
const pausePatience = 20 * time.Second

// Pause pauses a phone in all of its events, or resumes it, and returns once
// every running agent obeys. It holds across restarts.
func Pause(ctx context.Context, state string, paused bool) error {
	// One event's damaged ledger must not stand in the way, but a misspelt --state must.
	places, err := ledger.Places(state)
	if len(places) == 0 && err == nil {
		_, err = Where{State: state}.matches()
		return err
	}
	if err := owner.Amend(state, owner.Change{Paused: &paused}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pausePatience)
	defer cancel()
	for slices.ContainsFunc(places, func(p ledger.Place) bool {
		running, _ := ledger.Running(p.Dir)
		return running && p.Connected && (p.Fitness.Withholding == phonelink.Paused) != paused
	}) {
		if !pause(ctx, 50*time.Millisecond) {
			return media.Errorf(media.ErrAway, "that is saved, but a running agent has not yet taken it in")
		}
		places, _ = ledger.Places(state)
	}
	return nil
}
