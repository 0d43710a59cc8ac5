package rules

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

var (
	kickOff = time.Date(2026, 6, 14, 20, 0, 0, 0, time.UTC)
	stadium = media.Point{Lat: 40.453, Lon: -3.688}
	home    = media.Point{Lat: 40.3, Lon: -3.7}
)

func match() Rules {
	return Rules{
		Terms:  Terms{Hours: DefaultHours},
		Event:  media.Event{Start: kickOff, End: kickOff.Add(2 * time.Hour), Venue: &media.Circle{Point: stadium, Radius: 300}},
		Joined: kickOff,
	}
}

func TestJudge(t *testing.T) {
	type scene struct {
		Rules
		Candidate
		now time.Time
	}
	at := kickOff.Add
	for name, c := range map[string]struct {
		set  func(*scene)
		want Reason
	}{
		"during":                      {func(*scene) {}, Share},
		"before":                      {func(s *scene) { s.Start = at(-time.Minute) }, BeforeEvent},
		"running into the start":      {func(s *scene) { s.Start, s.Duration = at(-time.Minute), time.Minute }, Share},
		"stamped in the first second": {func(s *scene) { s.Event.Start, s.Start = at(900*time.Millisecond), kickOff }, Share},
		"after":                       {func(s *scene) { s.Start = at(3 * time.Hour) }, AfterEvent},
		"open-ended":                  {func(s *scene) { s.Event.End, s.Start = time.Time{}, at(3*time.Hour) }, Share},
		"slow clock":                  {func(s *scene) { s.Offset, s.Start = time.Hour, at(-time.Minute) }, Share},
		"fast clock":                  {func(s *scene) { s.Offset = -2 * time.Hour }, BeforeEvent},
		"fast clock, satellite time":  {func(s *scene) { s.Offset, s.Source = -2*time.Hour, media.TimeGPS }, Share},
		"at the venue":                {func(s *scene) { s.Place = &stadium }, Share},
		"at home":                     {func(s *scene) { s.Place = &home }, Elsewhere},
		"no venue":                    {func(s *scene) { s.Place, s.Event.Venue = &home, nil }, Share},
		"13 hours before joining":     {func(s *scene) { s.Joined = at(14 * time.Hour) }, OutsideHours},
		"13 hours after joining":      {func(s *scene) { s.Joined = at(-12 * time.Hour) }, OutsideHours},
		"more hours agreed":           {func(s *scene) { s.Joined, s.Hours = at(14*time.Hour), 14 }, Share},
		"found too late":              {func(s *scene) { s.now = at(13 * time.Hour) }, Ended},
		"edited late":                 {func(s *scene) { s.now, s.Edit = at(13*time.Hour), true }, Share},
		"asking":                      {func(s *scene) { s.Ask = true }, Unanswered},
		"asking, but at home":         {func(s *scene) { s.Ask, s.Place = true, &home }, Elsewhere},
		"tagged as a screenshot":      {func(s *scene) { s.Screenshot = true }, Screenshot},
		"that, but chosen":            {func(s *scene) { s.Screenshot, s.Chosen = true, true }, Share},
		"declined":                    {func(s *scene) { s.Declined = true }, Declined},
		"chosen":                      {func(s *scene) { s.Chosen, s.Path, s.Place = true, "../Screenshot.png", &home }, Share},
		"chosen, but deleted":         {func(s *scene) { s.Chosen, s.Deleted = true, true }, Deleted},
		"chosen, but unreadable":      {func(s *scene) { s.Chosen, s.Unreadable = true, true }, Unreadable},
	} {
		s := scene{match(), Candidate{Path: "a.mp4", Shot: Shot{Start: at(time.Hour), Source: media.TimeHeader}}, at(time.Hour)}
		c.set(&s)
		got := s.Judge(s.Candidate, s.now)
		if got != c.want || (got.Explain() == "") != (got == Share) {
			t.Errorf("%s: got %q (%s), want %q", name, got, got.Explain(), c.want)
		}
	}
}

func TestOrigin(t *testing.T) {
	for want, paths := range map[Reason][]string{
		Share:      {"Camera/IMG_0001.jpg", "Finish line/a.jpg", "Signal Iduna Park/a.mp4", "big screen.jpg", "line", "photo_1.jpg"},
		Screenshot: {"Screenshots/a.png", "Camera/Screenshot_20260614.png", "Screen recordings/a.mp4", "Captura de pantalla 1.png"},
		Messaging:  {"WhatsApp Images/a.jpg", "a/Signal/b.jpg", "IMG-20260614-WA0001.jpg", "signal-2026-06-14-201500.jpg"},
		Unchosen:   {"", "../a.jpg", ".trashed-1-a.jpg", "a/.hidden/b.jpg"},
	} {
		for _, path := range paths {
			if got := Origin(path); got != want {
				t.Errorf("Origin(%q) = %q, want %q", path, got, want)
			}
		}
	}
}

func minutes(t *rapid.T, label string) time.Duration {
	return time.Duration(rapid.IntRange(-3000, 3000).Draw(t, label)) * time.Minute
}

func TestAWrongClockChangesNoVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, now, wrong := match(), kickOff.Add(minutes(t, "now")), minutes(t, "error")
		c := Candidate{Path: "a.mp4", Shot: Shot{Start: kickOff.Add(minutes(t, "start")), Source: media.TimeTag}}
		want := r.Judge(c, now)
		c.Start, r.Offset = c.Start.Add(wrong), ClockOffset(now, now.Add(wrong))
		if got := r.Judge(c, now.Add(wrong)); got != want {
			t.Fatalf("got %q, but %q with the right time", got, want)
		}
	})
}

func TestHoursForEventTakeInAllOfIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := match()
		r.Joined, r.Event.End = kickOff.Add(minutes(t, "joined")), kickOff.Add(minutes(t, "length").Abs())
		r.Hours = r.HoursForEvent()
		if from, to := r.Span(); from.After(r.Event.Start) || to.Before(r.Event.End) {
			t.Fatalf("%d hours give %v to %v", r.Hours, from, to)
		}
	})
}

func TestCover(t *testing.T) {
	plain, asking := Terms{Dir: "/a", Hours: 12}, Terms{Dir: "/a", Hours: 12, Ask: true}
	if !plain.Cover(asking) || !plain.Cover(Terms{Dir: "/a", Hours: 1}) {
		t.Error("narrower terms are not covered")
	}
	if asking.Cover(plain) || plain.Cover(Terms{Dir: "/a", Hours: 13}) || plain.Cover(Terms{Dir: "/b", Hours: 12}) {
		t.Error("wider terms are covered")
	}
}
