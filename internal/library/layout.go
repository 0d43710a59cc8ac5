package library

import (
	"crypto/rand"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"hyraxtube/internal/media"
)

// Limits on the layout of a venue.
const (
	MaxSectionName = 40 // characters
	maxSections    = 150
	maxVenueRadius = 100_000 // metres
)

// A section's id goes in its QR code, which a short one keeps easy to scan.
var sectionID = regexp.MustCompile(`^[a-z0-9-]{1,16}$`)

// completeLayout checks an event's venue, plan and sections, and gives each new section an id.
func completeLayout(before, e media.Event) (_ media.Event, err error) {
	if e.Venue != nil {
		if err := checkArea("venue", *e.Venue); err != nil {
			return e, err
		}
	}
	if p := e.Plan; p != nil {
		switch {
		case before.Plan == nil:
			return e, invalid("plan", "has no picture to place; upload one first")
		case !p.Valid():
			return e, invalid("plan", offGlobe)
		case !(p.Width > 0 && p.Width <= 2*maxVenueRadius):
			return e, invalid("plan", "needs a width above 0 and up to %d metres", 2*maxVenueRadius)
		case !(math.Abs(p.Rotation) <= 360):
			return e, invalid("plan", "needs a rotation from -360 to 360 degrees")
		}
		p.Picture = before.Plan.Picture
	}
	e.Sections, err = completeSections(e.Sections)
	return e, err
}

func completeSections(sections []media.Section) (complete []media.Section, err error) {
	if len(sections) > maxSections {
		return nil, invalid("sections", "may be up to %d", maxSections)
	}
	ids, names := map[string]bool{}, map[string]bool{}
	for _, s := range sections {
		if utf8.RuneCountInString(s.Name) > MaxSectionName {
			return nil, invalid("sections", "a name may have up to %d characters", MaxSectionName)
		}
		if s.Name = media.OneLine(s.Name, MaxSectionName); s.ID == "" {
			s.ID = strings.ToLower(rand.Text()[:8])
		}
		switch {
		case s.Name == "":
			return nil, invalid("sections", "each needs a name")
		case names[strings.ToLower(s.Name)]:
			return nil, invalid("sections", "two are named “%s”", s.Name)
		case ids[s.ID] || !sectionID.MatchString(s.ID):
			return nil, invalid("sections", "“%s” needs an id of its own, of up to 16 small letters, digits and hyphens", s.Name)
		}
		if err := checkArea("sections", s.Circle); err != nil {
			return nil, media.Errorf(media.ErrInvalid, "%w for “%s”", err, s.Name)
		}
		ids[s.ID], names[strings.ToLower(s.Name)] = true, true
		complete = append(complete, s)
	}
	return complete, nil
}

const offGlobe = "needs a latitude from -90 to 90 and a longitude from -180 to 180"

func checkArea(parameter string, c media.Circle) error {
	switch {
	case !c.Valid():
		return invalid(parameter, offGlobe)
	case !(c.Radius > 0 && c.Radius <= maxVenueRadius):
		return invalid(parameter, "needs a radius above 0 and up to %d metres", maxVenueRadius)
	}
	return nil
}
