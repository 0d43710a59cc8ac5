package web

import (
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"hyraxtube/internal/broadcast"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
)

// offer is a stretch of an item as the desk shows it.
type offer struct {
	broadcast.Offer
	Item item
}

func (p deskPage) Offer(o broadcast.Offer) offer {
	return offer{o, item{Item: library.Item{Item: o.Item}, clock: p.clock}}
}

// Score is rounded down, as an item's quality is.
func (o offer) Score() int { return int(o.Steadiness) }

// Points says which seconds of the item these are.
func (o offer) Points() string {
	if o.Item.Kind == media.Photo {
		return fmt.Sprintf("Photo, for %s s", tenths(o.Length()))
	} else if o.Cut != "" {
		return fmt.Sprintf("Cut, %s s", tenths(o.Length()))
	}
	return points(o.Stretch)
}

func points(s media.Stretch) string { return tenths(s.In) + " to " + tenths(s.Out) + " s" }

func tenths(d time.Duration) string { return humanize.Ftoa(math.Round(10*d.Seconds()) / 10) }

func (deskPage) Points(s media.Stretch) string { return points(s) }

// Wait says in a word or two when the stretch can be played.
func (o offer) Wait() string {
	switch a := o.Arrival; {
	case a.State == broadcast.Ready:
		return "Ready"
	case a.State == broadcast.Away:
		return "Away"
	case a.State == broadcast.Unusable:
		return "Cannot be played"
	case a.State == broadcast.OnHub && a.Ordered:
		return "Trimming…"
	case a.State == broadcast.OnHub:
		return "On the hub"
	case a.Wait < time.Second:
		return "Under 1 s"
	case a.Wait < 100*time.Second:
		return fmt.Sprintf("About %.0f s", a.Wait.Seconds())
	default:
		return fmt.Sprintf("About %.0f min", a.Wait.Minutes())
	}
}

var bases = map[broadcast.Basis]string{
	broadcast.Measured: "at its measured rate",
	broadcast.Link:     "by its Wi-Fi speed",
	broadcast.Guess:    fmt.Sprintf("at a guessed %d Mbit/s", broadcast.GuessedRate/1_000_000),
}

// Why gives the grounds for Wait.
func (o offer) Why() string {
	switch a := o.Arrival; {
	case a.State == broadcast.Unusable:
		_, why := mediahttp.Explain(a.Err)
		return why
	case a.State == broadcast.Away:
		return "no copy can be reached"
	case a.State != broadcast.OnPhone:
		return ""
	case a.Ordered:
		return "fetching " + humanize.Bytes(uint64(a.Bytes)) + " " + bases[a.Basis]
	default:
		return humanize.Bytes(uint64(a.Bytes)) + " " + bases[a.Basis]
	}
}

var outcomes = map[media.Outcome]string{
	"":                "On air",
	media.Finished:    "Played out",
	media.Stopped:     "Taken off",
	media.BlackedOut:  "Blacked out",
	media.Withdrawn:   "Withdrawn",
	media.Failed:      "Failed",
	media.Interrupted: "Interrupted",
}

// Ending says how an airing ended.
func (deskPage) Ending(a broadcast.Airing) string {
	if a.Played == nil || a.Outcome == "" || a.Outcome == media.Finished {
		return outcomes[a.Outcome]
	}
	return outcomes[a.Outcome] + " after " + tenths(*a.Played) + " s"
}
