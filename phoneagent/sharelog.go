package phoneagent

import (
	"context"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/phoneagent/rules"
	"hyraxtube/phoneagent/termux"
)

// explainLog says what becomes of the sensor log under the rules.
func (a *agent) explainLog(r rules.Rules) {
	say := a.console.Say
	switch {
	case r.ShareSensors:
		say("Sharing the sensor log of those hours: accelerometer, position, Wi-Fi and battery readings.")
		if r.Event.Venue != nil {
			say("  Positions and Wi-Fi readings from outside the venue stay on this phone.")
		} else {
			say("  The event has no venue, so that is every position in those hours, wherever you go.")
		}
		say("  The organiser and the operators of the server rack can read it, and tell that it is yours.")
		say("  It sends about 0.5 MB for each hour recorded here, or 3 MB for each hour of a 100 Hz log.")
		say("  To withdraw it and have the hub erase it, join again with --share-sensors=false.")
	case a.ledger.Membership().Rules.ShareSensors:
		say("The sensor log is withdrawn. The hub erases its copy as soon as this phone connects.")
	case termux.Available():
		say("Motion and location are recorded, and the logs stay on this phone.")
	}
}

// logScope returns what the owner has agreed to share of the log.
func (a *agent) logScope() (logshare.Scope, error) {
	r := a.ledger.Membership().Rules
	if !r.ShareSensors {
		return logshare.Scope{}, media.NoSuch("sensor log")
	}
	return r.LogScope(), nil
}

func (c *call) LogOffer(ctx context.Context, w logshare.Watch) (logshare.Offer, error) {
	scope, err := c.logScope()
	if err != nil {
		return nil, err
	}
	return c.sharer.Offer(ctx, scope, w)
}

func (c *call) LogPages(ctx context.Context, ask logshare.Ask) ([]logshare.Page, error) {
	scope, err := c.logScope()
	if err != nil {
		return nil, err
	}
	if c.direct.Busy() {
		return nil, media.Errorf(media.ErrTooFast, "a viewer is being served")
	}
	if s, _ := c.fitness.Get(); s.Low() {
		return nil, media.Errorf(media.ErrTooFast, "the battery is low")
	} else if s.Withholding != "" {
		return nil, media.Errorf(media.ErrTooFast, "%s", s.Withholding.Explain())
	}
	return c.sharer.Pages(ctx, scope, ask)
}

func (c *call) LogOutline(ctx context.Context, ask logshare.Ask) (logshare.Outline, error) {
	scope, err := c.logScope()
	if err != nil {
		return logshare.Outline{}, err
	}
	return c.sharer.Outline(ctx, scope, ask)
}
