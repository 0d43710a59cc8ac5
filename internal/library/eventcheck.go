package library

import (
	"cmp"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// MaxTerms is how many characters an event's terms may have.
const MaxTerms = 4000

// completeEvent checks an event that is new or edited, and returns it in the
// form in which it is stored. For a new event, before is the zero Event.
func completeEvent(before, e media.Event, now time.Time) (_ media.Event, err error) {
	if e.Name, err = cleanName(e.Name, MaxEventName); err != nil {
		return e, err
	}
	if _, err := media.LoadZone(e.Zone); err != nil {
		return e, err
	}
	if e.Terms, err = cleanText("terms", strings.TrimSpace(e.Terms), MaxTerms); err != nil {
		return e, err
	}
	if e.Collect = cmp.Or(e.Collect, media.CollectWanted); e.Collect != media.CollectWanted && e.Collect != media.CollectAll {
		return e, invalid("collect", "must be wanted or all")
	}
	if e.Start.IsZero() && before.ID == "" {
		// Cameras stamp whole seconds, and a shot from this one counts.
		e.Start = now.Truncate(time.Second)
	}
	for _, t := range []*time.Time{&e.Start, &e.End, &e.Reveal, &e.KeepUntil} {
		*t = t.UTC().Truncate(time.Millisecond)
	}
	if before.UploadOnly && !e.UploadOnly && e.Reveal.Equal(before.Reveal) {
		e.Reveal = time.Time{}
	}
	if err := checkTimes(before, e, now); err != nil {
		return e, err
	}
	return completeLayout(before, e)
}

// checkTimes holds against the clock only what has changed, so that time
// passing never makes an event's other settings impossible to save.
func checkTimes(before, e media.Event, now time.Time) error {
	kept, revealed := !e.KeepUntil.IsZero(), !e.Reveal.IsZero()
	newReveal := revealed && (!e.Reveal.Equal(before.Reveal) || e.UploadOnly && !before.UploadOnly)
	newKeep := kept && !e.KeepUntil.Equal(before.KeepUntil)
	switch {
	case e.Start.IsZero():
		return invalid("start", "is needed")
	case e.Start.Year() < 1 || e.Start.Year() > 9998:
		return invalid("start", "is out of range")
	case e.End.Year() > 9999:
		return invalid("end", "is out of range")
	case e.KeepUntil.Year() > 9999:
		return invalid("keep_until", "is out of range")
	case e.Reveal.Year() > 9999:
		return invalid("reveal", "is out of range")
	case !e.End.IsZero() && !e.End.After(e.Start):
		return invalid("end", "must be after the start")
	case newKeep && !e.KeepUntil.After(now):
		return invalid("keep_until", "is in the past, and would delete the event at once")
	case newKeep && !e.KeepUntil.After(cmp.Or(e.End, e.Start)):
		return invalid("keep_until", "must be after the event is over")
	case kept && !e.End.Equal(before.End) && !e.KeepUntil.After(e.End):
		return invalid("end", "must be before the time at which the event is to be deleted")
	case kept && !e.KeepUntil.After(e.Start):
		return invalid("start", "must be before the time at which the event is to be deleted")
	case newReveal && !e.UploadOnly:
		return invalid("reveal", "is only for an event that is upload-only")
	case newReveal && !e.Reveal.After(now):
		return invalid("reveal", "is in the past, and would show everything at once")
	case (newReveal || newKeep) && kept && e.UploadOnly && !e.KeepUntil.After(e.Reveal):
		return invalid("keep_until", "must be after the reveal")
	}
	return nil
}
