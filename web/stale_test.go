package web_test

import (
	"net/url"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// asShown returns the form of a page as a browser would send it untouched.
func (b browser) asShown(t *testing.T, path string) url.Values {
	t.Helper()
	field := b.get(path).all(`name="shown" value="([^"]*)"`)
	if field == nil {
		t.Fatalf("%s does not remember what it showed", path)
	}
	shown := field[0]
	form, err := url.ParseQuery(shown)
	hubtest.Must(t, err)
	form.Set("shown", shown)
	return form
}

func TestAnOldPageUndoesNoChoiceOfPrivacy(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item := m.add(t, mediatest.Photo{})
	form := m.guest.asShown(t, item)
	m.guest.Send("PATCH", "/api/v1"+item, hubtest.Fields{"visibility": "private", "place_hidden": true}).Expect(200)
	form.Set("caption", "what a goal")
	m.guest.post(item, form).leadsTo(item)
	m.guest.get("/api/v1"+item).shows(200, `"caption":"what a goal"`, `"visibility":"private"`, `"place_hidden":true`)

	sharing := m.path + "/settings/sharing"
	form = m.organiser.asShown(t, sharing)
	m.organiser.Send("PATCH", "/api/v1"+m.path, hubtest.Fields{"upload_only": true}).Expect(200)
	form.Del("upload_only")
	form.Set("reviewed", "true")
	m.organiser.post(sharing, form).leadsTo(sharing + "?saved")
	m.organiser.get("/api/v1"+m.path).shows(200, `"upload_only":true`, `"reviewed":true`)
}
