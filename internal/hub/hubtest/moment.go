package hubtest

import (
	"crypto/sha256"
	"net/http"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// Angle is an angle as the API gives it.
type Angle struct {
	ID      string
	Offset  float64
	Aligned bool
	Item    Item
}

// Moment is a moment as the API gives it.
type Moment struct {
	ID, Name, Best      string
	Start, End          time.Time
	Rank, Guests, Clips int
	Angles              []Angle
}

// Path returns the moment's path.
func (m Moment) Path() string { return "/api/v1/moments/" + m.ID }

// Moments returns an event's moments.
func (c Client) Moments(e Event) []Moment {
	c.T.Helper()
	var list struct{ Moments []Moment }
	c.Get("/api/v1/events/" + e.ID + "/moments").Expect(http.StatusOK).Decode(&list)
	return list.Moments
}

// Moment returns a moment as it is now, with its angles.
func (c Client) Moment(m Moment) (now Moment) {
	c.T.Helper()
	c.Get(m.Path()).Expect(http.StatusOK).Decode(&now)
	return now
}

// Angles returns an item's other angles, by the names of their files.
func (c Client) Angles(it Item) map[string]Angle {
	c.T.Helper()
	var list struct{ Angles []Angle }
	c.Get(it.Path() + "/angles").Expect(http.StatusOK).Decode(&list)
	byName := map[string]Angle{}
	for _, a := range list.Angles {
		byName[a.Item.Name] = a
	}
	return byName
}

// HeardClip returns a video of which a phone has nothing but its facts and the signature of its sound.
func HeardClip(name string, start time.Time, length time.Duration, signature []byte) *File {
	f := &File{Summaries: map[string][]byte{jobs.Sound: signature}}
	f.Name, f.Size, f.Digest, f.Kind, f.Format = name, 1000, sha256.Sum256([]byte(name)), media.Video, media.MP4
	f.Start, f.TimeSource, f.Duration = start, media.TimeTag, length
	return f
}
