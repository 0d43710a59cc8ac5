package library

import (
	"cmp"
	"context"
	"net/url"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/crowd"
)

// maxCrowdMinutes bounds the time that one question covers.
const maxCrowdMinutes = 24 * 60

// CrowdParameters lists what a crowd map takes.
var CrowdParameters = []Parameter{
	{"sensor", "string", "density (the default), signal, speed or jumping."},
	{"from", "string", "From the minute that holds this RFC 3339 time; by default, 24 hours before the end."},
	{"to", "string", "Up to this time; by default, 24 hours after from, or the last minute that has figures."},
	{"last", "number", "In place of from and to: this many seconds before now."},
	{"lat", "number", "The latitude of an area's middle."},
	{"lon", "number", "Its longitude."},
	{"radius", "number", "The cells whose middles are within this many metres, and the one at lat and lon."},
}

// CrowdMap is a sensor's figures over whole minutes and whole cells.
type CrowdMap struct {
	Sensor      crowd.Sensor
	First, Last crowd.Minute
	Total       crowd.Total
	Cells       crowd.Sheet
}

// Crowd answers from cells and minutes in which at least crowd.Fewest phones were counted.
func (l *Library) Crowd(ctx context.Context, caller access.Caller, id media.EventID, values url.Values) (m CrowdMap, err error) {
	event, err := l.Event(ctx, caller, id)
	switch {
	case err != nil:
		return m, err
	case !caller.Browses(id):
		return m, media.Errorf(media.ErrForbidden, "the crowd maps open with the gallery")
	case !crowd.Mappable(event.Venue):
		return m, media.Errorf(media.ErrConflict, "crowd maps need the event to have a venue, with a radius of up to %d metres", crowd.MaxVenue)
	}
	q, err := parseQuery(only(values, CrowdParameters), event)
	if err != nil {
		return m, err
	}
	if q.Radius > 0 && q.Near == nil {
		return m, invalid("lat", "is needed with radius")
	}
	p := params{values: values}
	if m.Sensor = p.sensor(); p.err != nil {
		return m, p.err
	}
	m.First, m.Last = crowd.MinuteOf(q.From), crowd.MinuteOf(q.To.Add(-1))
	switch {
	case q.To.IsZero() && q.From.IsZero():
		if m.Last, err = l.Catalog.LastCrowd(ctx, id, m.Sensor); err != nil {
			return m, err
		}
		m.Last = max(m.Last, crowd.MinuteOf(event.Start))
		fallthrough
	case q.From.IsZero():
		m.First = max(m.Last-maxCrowdMinutes+1, min(crowd.MinuteOf(event.Start), m.Last))
	case q.To.IsZero():
		m.Last = crowd.MinuteOf(m.First.Start().AddDate(0, 0, 1).Add(-1))
	case q.To.Before(q.From):
		return m, invalid("from", "must not be after to")
	case m.Last-m.First > maxCrowdMinutes:
		return m, invalid("to", "may be up to 24 hours after from")
	}
	m.Last = max(m.Last, m.First) // an instant is in one minute
	var area *media.Circle
	if q.Near != nil {
		area = &media.Circle{Point: *q.Near, Radius: q.Radius}
	}
	m.Cells, err = l.Catalog.Crowd(ctx, crowd.Period{Event: id, Sensor: m.Sensor, First: m.First, Last: m.Last}, area)
	for _, c := range m.Cells {
		m.Total = m.Total.Plus(c.Total)
	}
	return m, err
}

func only(values url.Values, known []Parameter) url.Values {
	kept := url.Values{}
	for _, p := range known {
		kept[p.Name] = values[p.Name]
	}
	return kept
}

func (p *params) sensor() crowd.Sensor {
	name := cmp.Or(p.text("sensor"), crowd.Density.String())
	for s := range crowd.Sensors {
		if s.String() == name {
			return s
		}
	}
	p.fail("sensor", "%.40q is not density, signal, speed or jumping", name)
	return 0
}
