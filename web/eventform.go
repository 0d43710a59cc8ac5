package web

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

func fillDetails(e media.Event) url.Values {
	return url.Values{
		"name": {e.Name}, "zone": {e.Zone}, "collect": {string(e.Collect)},
		"start": {minuteOf(e.Start, e.Location())}, "end": {minuteOf(e.End, e.Location())},
	}
}

// readDetails leaves the times the instants that they are if only the zone was
// changed, unless the form asks to keep their clock readings.
func readDetails(f form, e *media.Event) error {
	shown := fillDetails(*e)
	e.Name, e.Zone, e.Collect = f.Get("name"), strings.TrimSpace(f.Get("zone")), media.Collect(f.Get("collect"))
	zone, err := media.LoadZone(e.Zone)
	if err != nil {
		return err
	}
	if f.Get("start") == shown.Get("start") && f.Get("end") == shown.Get("end") && !f.Chose("clocks", "true") {
		return nil
	}
	return cmp.Or(readMinute(f, "start", zone, &e.Start), readMinute(f, "end", zone, &e.End))
}

const keepField = "keep until"

func fillSharing(e media.Event) url.Values {
	return url.Values{
		"terms": {e.Terms}, keepField: {minuteOf(e.KeepUntil, e.Location())}, "reveal": {minuteOf(e.Reveal, e.Location())},
		"reviewed": {strconv.FormatBool(e.Reviewed)}, "upload_only": {strconv.FormatBool(e.UploadOnly)}, "auto_wall": {strconv.FormatBool(e.AutoWall)},
	}
}

func readSharing(f form, e *media.Event) error {
	e.Terms = f.Get("terms")
	e.Reviewed, e.UploadOnly, e.AutoWall = f.Chose("reviewed", "true"), f.Chose("upload_only", "true"), f.Chose("auto_wall", "true")
	return cmp.Or(readMinute(f, "reveal", e.Location(), &e.Reveal), readMinute(f, keepField, e.Location(), &e.KeepUntil))
}

const minuteLayout = "2006-01-02T15:04"

// minuteOf writes a time as a datetime-local input holds it.
func minuteOf(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(minuteLayout)
}

// readMinute sets t from a field, unless that is how t reads already: a field
// has no seconds, and cannot tell apart the two hours that an autumn night repeats.
func readMinute(f form, name string, zone *time.Location, t *time.Time) (err error) {
	text := f.Get(name)
	if text == minuteOf(*t, zone) {
		return nil
	}
	if *t, err = library.ParseTime(name, text, zone); err != nil {
		return err
	}
	if _, err := time.Parse(minuteLayout, text); err == nil && minuteOf(*t, zone) != text {
		return media.Errorf(media.ErrInvalid, "%s: the clocks of %s skip that time when they go forward", name, zone)
	}
	return nil
}
