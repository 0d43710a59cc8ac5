package library

import (
	"testing"

	"hyraxtube/internal/media"
)

func TestTheReviewAfterAnOwnersChange(t *testing.T) {
	to := func(v media.Visibility, named ...media.GuestID) Edit { return Edit{Visibility: &v, Named: named} }
	event, private, caption := to(media.VisibleToEvent), to(media.Private), Edit{Caption: new("Goal")}
	one, two := to(media.VisibleToNamed, "a"), to(media.VisibleToNamed, "a", "b")
	for name, tt := range map[string]struct {
		was, edit   Edit
		review, now media.Review
	}{
		"a new caption":                 {event, caption, media.Approved, media.Pending},
		"a new caption while private":   {private, caption, media.Approved, media.Pending},
		"the same caption":              {caption, caption, media.Approved, media.Approved},
		"a caption does not lift":       {event, caption, media.Hidden, media.Hidden},
		"nor does showing it":           {private, event, media.Hidden, media.Hidden},
		"shown again once approved":     {private, event, media.Approved, media.Approved},
		"shown and never approved":      {private, one, "", media.Pending},
		"shown to more, never approved": {one, two, "", media.Pending},
		"shown to fewer":                {event, one, "", ""},
		"still waiting":                 {event, private, media.Pending, media.Pending},
	} {
		before := media.Item{Audience: media.Audience{Visibility: media.VisibleToEvent, Review: tt.review}}
		if err := tt.was.apply(&before); err != nil {
			t.Fatal(err)
		}
		after := before
		if err := tt.edit.apply(&after); err != nil {
			t.Fatal(err)
		}
		if got := reviewAfter(media.Event{Settings: media.Settings{Reviewed: true}}, before, after); got != tt.now {
			t.Errorf("%s: %q, want %q", name, got, tt.now)
		}
		if got := reviewAfter(media.Event{}, before, after); got != tt.review {
			t.Errorf("%s, in an event without review: %q", name, got)
		}
	}
}
