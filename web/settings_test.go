package web_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func (m match) sections() []media.Section {
	var e struct{ Sections []media.Section }
	m.organiser.Get("/api/v1" + m.path).Decode(&e)
	return e.Sections
}

func TestSettingsAreForOrganisers(t *testing.T) {
	m := newMatch(t, hub.Config{})
	outsider := browser{m.organiser.Join(m.organiser.CreateEvent(nil), "guest-1")}
	for who, status := range map[browser]int{m.stranger: 401, outsider: 404, m.guest: 403} {
		for _, path := range []string{"/settings", "/settings/sharing", "/settings/venue", "/invitation"} {
			who.get(m.path + path).Expect(status)
			who.post(m.path+path, nil).Expect(status)
		}
		who.post(m.path+"/code", nil).Expect(status)
		who.post(m.path+"/settings/venue/position", nil).Expect(status)
	}
}

func TestSharingSettings(t *testing.T) {
	m := newMatch(t, hub.Config{})
	path := m.path + "/settings/sharing"
	f := url.Values{"terms": {"</textarea><b>\r\nBe kind."}, "reviewed": {"true"}, "keep until": {"2020-01-01T00:00"}}
	m.organiser.post(path, f).shows(http.StatusBadRequest, "keep until: is in the past", `value="2020-01-01T00:00" aria-invalid`, "Be kind.")
	f.Set("keep until", "2200-01-01T00:00")
	m.organiser.post(path, f).leadsTo(path + "?saved")
	m.organiser.get(path+"?saved").shows(http.StatusOK, "Saved.", "&lt;/textarea&gt;&lt;b&gt;\nBe kind.", `name="reviewed" value="true" checked`, "2200-01-01T00:00")
}

func TestSectionsWithoutScript(t *testing.T) {
	m := newMatch(t, hub.Config{})
	path := m.path + "/settings/venue"
	f := url.Values{"section-id": {"", "", ""}, "section-name": {"<b>North", "South", ""}, "section-at": {"", "1,5 2,5", ""}, "section-radius": {"", "35", ""}}
	m.organiser.post(path, f).shows(http.StatusBadRequest, "needs a position", `value="South"`)
	f.Set("venue", "1.25, 2.25")
	m.organiser.post(path, f).leadsTo(path + "?saved")
	m.organiser.get(path).shows(http.StatusOK, "&lt;b&gt;North", `value="1.5, 2.5"`).lacks("<b>North")
	first := m.sections()
	if len(first) != 2 || first[0].Lat != 1.25 || first[1].Radius != 35 {
		t.Fatalf("the sections are %+v", first)
	}

	// This form was shown before South was added.
	f = url.Values{"venue": {"1.25, 2.25"}, "section-id": {first[0].ID}, "section-name": {"Upper north"}}
	m.organiser.post(path, f).leadsTo(path + "?saved")
	if got := m.sections(); len(got) != 2 || got[0].ID != first[0].ID || got[0].Name != "Upper north" {
		t.Errorf("after renaming: %+v", got)
	}
	f.Set("section-remove", "0")
	m.organiser.post(path, f).leadsTo(path + "?saved")
	if got := m.sections(); !slices.Equal(got, first[1:]) {
		t.Errorf("after removing: %+v", got)
	}
}

func TestAPlanComesWithItsForm(t *testing.T) {
	m := newMatch(t, hub.Config{})
	path := m.path + "/settings/venue"
	send := func(picture []byte) page {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		hubtest.Must(t, parts.WriteField("venue", "1.25, 2.25"))
		_, err := parts.CreateFormFile("picture", "plan.png")
		hubtest.Must(t, err)
		body.Write(picture)
		hubtest.Must(t, parts.Close())
		return m.organiser.send(http.MethodPost, path, parts.FormDataContentType(), body.String())
	}
	send([]byte("<svg/>")).shows(http.StatusUnprocessableEntity, "must be a JPEG, PNG or WebP", `value="1.25, 2.25"`)
	send(mediatest.Photo{}.Bytes(t)).leadsTo(path + "?saved")
	m.organiser.get(path).shows(http.StatusOK, `name="plan" value="1.25, 2.25"`, `name="width" value="1000"`)
	m.organiser.post(path, url.Values{"remove-plan": {"true"}}).leadsTo(path + "?saved")
	m.guest.Get("/api/v1" + m.path + "/plan").Expect(http.StatusNotFound)
}

func TestCards(t *testing.T) {
	m := newMatch(t, hub.Config{PublicURL: "https://photos.example.org"})
	var sections []hubtest.Fields
	for name := range strings.FieldsSeq("<i>A B C D E") {
		sections = append(sections, hubtest.Fields{"name": name, "lat": 1, "lon": 2, "radius": 3})
	}
	m.organiser.Send(http.MethodPatch, "/api/v1"+m.path, hubtest.Fields{"sections": sections}).Expect(http.StatusOK)
	path := m.path + "/invitation"
	for options, want := range map[string][2]int{"": {1, 1}, "size=small": {1, 4}, "cards=sections": {5, 5}, "cards=sections&size=small": {2, 5}} {
		f, _ := url.ParseQuery(options)
		p := m.organiser.post(path, f).shows(http.StatusOK, "https://photos.example.org", m.event.Code[:4])
		p.lacks("Do not print", "<i>")
		if got := [2]int{len(p.all(`class="(sheet)"`)), len(p.all(`class="(qr-card)`))}; got != want {
			t.Errorf("%q: %d sheets and cards, want %d", options, got, want)
		}
	}

	p := m.organiser.post(path, url.Values{"network": {"Hall"}, "password": {"<open sesame>"}}).shows(http.StatusOK, "Join the Wi-Fi", "&lt;open sesame&gt;")
	if got := p.Header.Get("Cache-Control"); got != "no-store" {
		t.Errorf("a page with the password may be cached: %s", got)
	}
	m.organiser.get(path + "?network=Hall&password=open+sesame").lacks("sesame")

	m.organiser.post(m.path+"/code", nil).leadsTo(path + "?changed")
	m.organiser.get(path+"?changed").shows(http.StatusOK, "Old cards no longer work").lacks(m.event.Code)
	m.stranger.get("/join/" + m.event.Code).Expect(http.StatusNotFound)
	m.guest.get(m.path).Expect(http.StatusOK)
}
