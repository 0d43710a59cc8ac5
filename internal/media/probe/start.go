package probe

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// clocks is everything that a file and its name say about when it was shot.
type clocks struct {
	tags     [ranks]stamp // capture tags, the most trusted first
	modified stamp        // EXIF's time of last change
	name     stamp
	zone     *time.Location // the device's own, where the file gives it apart from any time

	utc       time.Time // a maker's own record of the instant of capture
	satellite time.Time // the start, by a GPS track
	fix       time.Time // when a photo's GPS fix was taken; in year 0 if only the time of day is known
	place     *media.Point

	header   time.Time
	meaning  meaning // of the header, where its writer is known
	android  bool
	duration time.Duration
}

// The ranks of capture tags.
const (
	original = iota
	xmpOriginal
	created
	xmpCreated
	ranks
)

// meaning is what a writer puts in a container's header.
type meaning int

const (
	utcStart meaning = iota + 1
	localStart
)

// nameLag is how long a camera may take between naming a file and recording.
const nameLag = 3 * time.Second

func (c *clocks) addTag(rank int, s stamp) { c.tags[rank] = cmp.Or(c.tags[rank], s) }

// start chooses the capture time. It is zero if there is none.
func (c *clocks) start(zone *time.Location) (time.Time, media.TimeSource) {
	zone = cmp.Or(c.zone, zone)
	switch tag := cmp.Or(c.tags[:]...); {
	case !c.satellite.IsZero():
		return c.satellite, media.TimeGPS
	case tag.known():
		return c.fromTag(tag, zone)
	case !c.utc.IsZero():
		return c.utc, media.TimeTag
	case !c.header.IsZero():
		return c.fromHeader(zone)
	case c.name.known() && !c.name.dayOnly:
		return c.name.in(zone), media.TimeName
	case c.modified.known():
		return c.fromTag(c.modified, zone)
	case c.fix.Year() > 1:
		return c.fix, media.TimeGPS
	case c.name.known():
		return c.name.in(zone), media.TimeNameDay
	}
	return time.Time{}, ""
}

// fromTag finds the zone of a tag. Other clocks only ever settle the zone:
// the tag is the better record of the instant.
func (c *clocks) fromTag(tag stamp, zone *time.Location) (time.Time, media.TimeSource) {
	if tag.zone != nil {
		return tag.in(nil), media.TimeTag
	}
	for _, other := range c.tags {
		if other.zone != nil && other.wall.Sub(tag.wall).Abs() < time.Second {
			return tag.in(other.zone), media.TimeTag
		}
	}
	if t, ok := pin(tag, c.utc); ok {
		return t, media.TimeTag
	}
	if t, ok := pinByFix(tag, c.fix, c.place); ok {
		return t, media.TimeTagGPS
	}
	if t, ok := pin(tag, c.name.in(nil)); ok && c.name.zone != nil {
		return t, media.TimeTag
	}
	// A header that merely repeats the wall clock says nothing of the zone.
	if t, ok := pin(tag, c.header); ok && !t.Equal(tag.wall) {
		return t, media.TimeHeader
	}
	return tag.in(zone), media.TimeLocal
}

// fromHeader works out whether the header stamps the start or the end. A time
// in the name, which is always the start, outweighs the writer's habit.
func (c *clocks) fromHeader(zone *time.Location) (time.Time, media.TimeSource) {
	if c.meaning == localStart {
		return stamp{wall: c.header}.in(zone), media.TimeLocal
	}
	likely, other := c.header, c.header.Add(-c.duration)
	ended := c.meaning == 0 && c.android
	if ended {
		likely, other = other, likely
	}
	named, pinned := pin(c.name, likely)
	miss := named.Sub(likely).Abs()
	if alt, ok := pin(c.name, other); ok && alt.Sub(other).Abs() <= nameLag && alt.Sub(other).Abs() < miss {
		return other, media.TimeHeader
	}
	if ended && pinned && miss > nameLag && named.Before(c.header) {
		// Paused or slowed: the clip's length is not the time that it took.
		return named, media.TimeName
	}
	return likely, media.TimeHeader
}

// stampsLocalTime reports whether a device's maker is known to write its wall
// clock into a movie header, which should hold UTC.
func stampsLocalTime(device string) bool {
	device = strings.ToLower(device)
	return slices.ContainsFunc([]string{"nikon", "gopro", "fujifilm", "olympus", "pentax"},
		func(maker string) bool { return strings.Contains(device, maker) })
}
