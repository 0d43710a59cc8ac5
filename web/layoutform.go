package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// The radii, in metres, for fields that are left empty.
const (
	usualVenueRadius   = "500"
	usualSectionRadius = "20"
)

// inFull writes a number so that it reads back as the same.
func inFull(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func coordinatesOf(p media.Point) string { return inFull(p.Lat) + ", " + inFull(p.Lon) }

func fillLayout(e media.Event) url.Values {
	f := url.Values{}
	if c := e.Venue; c != nil {
		f.Set("venue", coordinatesOf(c.Point))
		f.Set("radius", inFull(c.Radius))
	}
	if p := e.Plan; p != nil {
		f.Set("plan", coordinatesOf(p.Point))
		f.Set("width", inFull(p.Width))
		f.Set("rotation", inFull(p.Rotation))
	}
	for _, s := range e.Sections {
		f.Add("section-id", s.ID)
		f.Add("section-name", s.Name)
		f.Add("section-at", coordinatesOf(s.Point))
		f.Add("section-radius", inFull(s.Radius))
	}
	return f
}

func readLayout(f form, e *media.Event) error {
	return cmp.Or(readVenue(f, e), readPlanLaying(f, e), readSections(f, e))
}

func readVenue(f form, e *media.Event) error {
	if strings.TrimSpace(f.Get("venue")) == "" {
		e.Venue = nil
		return nil
	}
	middle, badPlace := library.ParsePlace("venue", f.Get("venue"))
	radius, badRadius := readNumber("radius", cmp.Or(f.Get("radius"), usualVenueRadius))
	e.Venue = &media.Circle{Point: middle, Radius: radius}
	return cmp.Or(badPlace, badRadius)
}

func readPlanLaying(f form, e *media.Event) error {
	if e.Plan == nil || !f.Has("plan") {
		return nil
	}
	var faults [3]error
	e.Plan.Point, faults[0] = library.ParsePlace("plan", f.Get("plan"))
	e.Plan.Width, faults[1] = readNumber("width", f.Get("width"))
	e.Plan.Rotation, faults[2] = readNumber("rotation", cmp.Or(f.Get("rotation"), "0"))
	return cmp.Or(faults[:]...)
}

func readNumber(name, text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, media.Errorf(media.ErrInvalid, "%s: “%.20s” is not a number", name, text)
	}
	return n, nil
}

// sectionRow is what was typed about one section. A new one has no ID.
type sectionRow struct {
	Index                int
	ID, Name, At, Radius string
	Removed              bool
}

// SectionRows returns the rows of a form that are not blank.
func (f form) SectionRows() (rows []sectionRow) {
	for i, id := range f.Values["section-id"] {
		cell := func(name string) string {
			if column := f.Values["section-"+name]; i < len(column) {
				return strings.TrimSpace(column[i])
			}
			return ""
		}
		row := sectionRow{len(rows), id, cell("name"), cell("at"), cell("radius"), slices.Contains(f.Values["section-remove"], strconv.Itoa(i))}
		if row.ID+row.Name+row.At != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

// readSections changes only the sections that the form names, so that it does
// not undo what another organiser has added or removed since it was shown.
func readSections(f form, e *media.Event) error {
	for _, row := range f.SectionRows() {
		i := slices.IndexFunc(e.Sections, func(s media.Section) bool { return s.ID == row.ID && row.ID != "" })
		if row.Removed && i >= 0 {
			e.Sections = slices.Delete(e.Sections, i, i+1)
		}
		if row.Removed || i < 0 && row.ID != "" {
			continue
		}
		section, err := row.section(e.Venue)
		if err != nil {
			return err
		}
		if i < 0 {
			e.Sections = append(e.Sections, section)
		} else {
			e.Sections[i] = section
		}
	}
	return nil
}

// section puts a row that has no position at the middle of the venue.
func (row sectionRow) section(venue *media.Circle) (s media.Section, err error) {
	s.ID, s.Name = row.ID, row.Name
	switch {
	case row.At != "":
		s.Point, err = library.ParsePlace("sections", row.At)
	case venue != nil:
		s.Point = venue.Point
	default:
		err = media.Errorf(media.ErrInvalid, "sections: each needs a position, or a venue to be in")
	}
	if err == nil {
		s.Radius, err = readNumber("sections", cmp.Or(row.Radius, usualSectionRadius))
	}
	return s, err
}
