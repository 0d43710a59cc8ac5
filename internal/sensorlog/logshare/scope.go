package logshare

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logstore"
)

// Scope is the part of a log that may be shared.
type Scope struct {
	From, To time.Time     // To itself is outside
	Venue    *media.Circle // or nil
}

// Admits reports whether a reading is in the scope, as far as it alone can show.
func (s Scope) Admits(k logstore.Kind, r logstore.Row) bool {
	if at := time.Unix(0, r.At); at.Before(s.From) || !at.Before(s.To) {
		return false
	}
	return k != logstore.Fixes || !s.away(r)
}

func (s Scope) away(fix logstore.Row) bool {
	f := fix.Fix(0)
	return s.Venue != nil && !s.Venue.Contains(media.Point{Lat: f.Lat, Lon: f.Lon})
}

// read returns what may be shared of one kind in the minute from start.
func (s Scope) read(store *logstore.Store, k logstore.Kind, start int64) ([]logstore.Row, error) {
	end := start + int64(time.Minute)
	// An access point gives a place away as well as a position does.
	if k == logstore.WiFis && s.Venue != nil {
		fixes, err := store.Rows(logstore.Fixes, start, end)
		if len(fixes) == 0 || slices.ContainsFunc(fixes, s.away) {
			return nil, err
		}
	}
	rows, err := store.Rows(k, start, end)
	return slices.DeleteFunc(rows, func(r logstore.Row) bool { return !r.Possible(k) || !s.Admits(k, r) }), err
}
