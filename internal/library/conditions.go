package library

import (
	"time"

	"hyraxtube/internal/media"
)

// Conditions say in plain words who will see what a guest shares with an event,
// and for how long. The join page and the agent show the same ones.
type Conditions struct {
	Guests, Organisers, Place, Kept string
}

// ConditionsOf returns an event's conditions at a time.
func ConditionsOf(e media.Event, now time.Time) Conditions {
	at := func(t time.Time) string { return t.In(e.Location()).Format("Mon 2 Jan 2006, 15:04") }
	c := Conditions{
		Guests:     "Everyone who joins can see and download what you share, with your name.",
		Organisers: "The organisers see whatever another guest could, but never what you set to “only me”.",
		Place:      "An item shows where it was shot, unless you hide that.",
		Kept:       "What you share is kept until the organiser deletes it.",
	}
	switch sealed := e.Sealed(now); {
	case sealed && e.Reveal.IsZero():
		c.Guests = "Other guests see nothing that you share, unless the organiser opens the gallery. Then all can see and download it, with your name."
	case sealed:
		c.Guests = "Other guests see nothing that you share until " + at(e.Reveal) + ". Then all can see and download it, with your name."
	}
	if e.Sealed(now) {
		c.Organisers = "The organisers and whoever runs the big screen need not wait for that, but never see what you set to “only me”."
	}
	if e.Reviewed {
		c.Guests += " An organiser approves each item first."
	}
	if e.Venue != nil {
		c.Place = "An item shot at the venue shows where, unless you hide that. One shot elsewhere does not."
	}
	if !e.KeepUntil.IsZero() {
		c.Kept = "What you share is kept until " + at(e.KeepUntil) + ", and then deleted."
	}
	if e.Collect == media.CollectAll {
		c.Kept = "The event’s server collects every original. " + c.Kept
	}
	c.Kept += " You can delete any of it sooner, or leave and erase it all."
	return c
}

// Lines returns the conditions in the order in which to read them.
func (c Conditions) Lines() []string { return []string{c.Guests, c.Organisers, c.Place, c.Kept} }
