package web_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// match is a real hub with one event, and one guest of it.
type match struct {
	organiser, guest, stranger browser
	event                      hubtest.Event
	path                       string // of the event's page
}

func newMatch(t *testing.T, config hub.Config) match {
	t.Helper()
	organiser, _ := hubtest.Start(t, config)
	event := organiser.CreateEvent(nil)
	return match{
		browser{organiser}, browser{organiser.Join(event, "Row F")}, browser{hubtest.Client{T: t, Hub: organiser.Hub}},
		event, "/events/" + event.ID,
	}
}

// add uploads a photo of the guest's, and returns the path of its page.
func (m match) add(t *testing.T, photo mediatest.Photo) string {
	t.Helper()
	return "/items/" + m.guest.Upload(m.event, "file", photo.Write(t)).Expect(http.StatusCreated).Item().ID
}

// browser is a user whose credential goes in a cookie.
type browser struct{ hubtest.Client }

func (b browser) send(method, path, contentType, body string, headers ...string) page {
	b.T.Helper()
	headers = append(headers, "Content-Type", contentType, "Cookie", b.Cookie())
	return page{b.Do(method, b.Hub+path, strings.NewReader(body), headers...), b.T}
}

func (b browser) get(path string, headers ...string) page {
	b.T.Helper()
	return b.send(http.MethodGet, path, "", "", headers...)
}

func (b browser) post(path string, form url.Values, headers ...string) page {
	b.T.Helper()
	return b.send(http.MethodPost, path, "application/x-www-form-urlencoded", form.Encode(), headers...)
}

type page struct {
	hubtest.Response
	t testing.TB
}

// shows checks the status, and that the HTML has each of the texts.
func (p page) shows(status int, texts ...string) page {
	p.t.Helper()
	p.Expect(status)
	for _, text := range texts {
		if !strings.Contains(string(p.Body), text) {
			p.t.Errorf("the page lacks %q:\n%s", text, p.all(`(?s)<main>(.*)</main>`))
		}
	}
	return p
}

func (p page) lacks(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(string(p.Body), text) {
			p.t.Errorf("the page has %q", text)
		}
	}
}

func (p page) leadsTo(path string) page {
	p.t.Helper()
	if got := p.Expect(http.StatusSeeOther).Header.Get("Location"); got != path {
		p.t.Errorf("redirected to %q, want %q", got, path)
	}
	return p
}

// all returns the group of each match of a pattern, unescaped.
func (p page) all(pattern string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllSubmatch(p.Body, -1) {
		found = append(found, html.UnescapeString(string(m[1])))
	}
	return found
}

func (p page) tiles() []string { return p.all(`class="tile[^>]* href="([^"]+)"`) }

// link returns where the link with a text leads.
func (p page) link(text string) string {
	p.t.Helper()
	found := p.all(`href="([^"]+)"[^>]*>` + regexp.QuoteMeta(text) + `<`)
	if len(found) != 1 {
		p.t.Fatalf("%d links say %q", len(found), text)
	}
	return found[0]
}

// cookie returns the cookie that the answer sets, or nil.
func (p page) cookie() *http.Cookie {
	cookie, _ := http.ParseSetCookie(p.Header.Get("Set-Cookie"))
	return cookie
}
