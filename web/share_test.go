package web_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

type shareLink struct {
	ID, URL string
	Expires *string
}

func (b browser) tryShare(item string, body hubtest.Fields) hubtest.Response {
	if body == nil {
		return b.Do(http.MethodPost, "/api/v1"+item+"/links", nil)
	}
	return b.Send(http.MethodPost, "/api/v1"+item+"/links", body)
}

// share makes a link to the item that has a page's path, and returns the link's path.
func (b browser) share(item string, body hubtest.Fields) string {
	b.T.Helper()
	var link shareLink
	b.tryShare(item, body).Expect(http.StatusCreated).Decode(&link)
	return "/shared/" + path.Base(link.URL)
}

func (b browser) showTo(item, visibility string) {
	b.T.Helper()
	b.Send(http.MethodPatch, "/api/v1"+item, hubtest.Fields{"visibility": visibility}).Expect(http.StatusOK)
}

// expectEnded checks every path of a link.
func (m match) expectEnded(link string) {
	m.stranger.T.Helper()
	for _, file := range []string{"", "/content", "/thumbnail", "/rendition", "/motion/content"} {
		m.stranger.get(link+file).shows(http.StatusNotFound, "has expired or was withdrawn")
	}
}

// giveRole changes a guest's role behind the hub's back.
func giveRole(t *testing.T, data string, event hubtest.Event, name string, role media.Role) {
	t.Helper()
	tool, err := hub.OpenTool(t.Context(), data)
	hubtest.Must(t, err)
	defer tool.Close()
	guests, err := tool.Catalog.Guests(t.Context(), media.EventID(event.ID))
	hubtest.Must(t, err)
	for _, g := range guests {
		if g.Role = role; g.Name == name {
			hubtest.Must(t, tool.Catalog.Write(t.Context(), func(tx *catalog.Tx) error { return tx.SaveGuest(t.Context(), g) }))
		}
	}
}

func TestASharedPageShowsOneItem(t *testing.T) {
	logPath := path.Join(t.TempDir(), "log")
	log, err := os.Create(logPath)
	hubtest.Must(t, err)
	defer log.Close()
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))

	m := newMatch(t, hub.Config{})
	photo := mediatest.Photo{Name: "a.jpg", Place: &media.Point{Lat: 40.4541, Lon: -3.6883}}
	item, other := m.add(t, photo), m.add(t, mediatest.Photo{Name: "b.jpg"})
	m.guest.post(item, url.Values{"caption": {"<b>Goal</b>"}})
	link := m.guest.share(item, nil)

	for _, visitor := range []browser{m.stranger, m.guest} {
		p := visitor.get(link).shows(http.StatusOK, "Row F", "&lt;b&gt;Goal", "which works until")
		p.lacks("Cup final", m.event.ID, path.Base(item), path.Base(other), "40.45", "/api/", "<form")
		if policy := p.Header.Get("Referrer-Policy"); policy != "no-referrer" {
			t.Errorf("the Referrer-Policy is %q", policy)
		}
	}
	if got := m.stranger.get(link+"/content", "Range", "bytes=10-19").shows(http.StatusPartialContent); !bytes.Equal(got.Body, photo.Bytes(t)[10:20]) {
		t.Errorf("the range is %x", got.Body)
	}
	if got := m.stranger.get(link + "/content?download").Header.Get("Content-Disposition"); !strings.HasPrefix(got, "attachment") {
		t.Errorf("a download is %q", got)
	}
	m.stranger.get(link + "/thumbnail").shows(http.StatusOK)
	m.stranger.get(link+"/rendition?size=vast").Problem(http.StatusBadRequest, "size")
	for _, nowhere := range []string{link + "/motion/content", link + "/" + path.Base(other), link + "x"} {
		m.stranger.get(nowhere).shows(http.StatusNotFound)
	}
	secret := path.Base(link)
	hubtest.Client{T: t, Hub: m.guest.Hub, Token: secret}.Get("/api/v1" + item).Expect(http.StatusUnauthorized)

	logged, err := os.ReadFile(logPath)
	if err != nil || !bytes.Contains(logged, []byte("/shared/{secret}")) || bytes.Contains(logged, []byte(secret)) {
		t.Errorf("the log should name the route and not the secret (%v):\n%s", err, logged)
	}
}

func TestALinkKeepsAHiddenPlace(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.event = m.organiser.CreateEvent(hubtest.Fields{"venue": hubtest.Fields{"lat": 40.45, "lon": -3.69, "radius": 500}})
	m.guest = browser{m.organiser.Join(m.event, "Row F")}
	link := m.guest.share(m.add(t, mediatest.Photo{Place: &media.Point{Lat: 51.5, Lon: -0.12}}), nil)

	for _, visitor := range []browser{m.stranger, m.guest} {
		visitor.get(link).shows(http.StatusOK).lacks("51.5", "/content")
		for _, file := range []string{"/content", "/content?download", "/rendition", "/thumbnail"} {
			hubtest.Eventually(t, "it is made", func() bool { return visitor.get(link+file).Status != http.StatusServiceUnavailable })
			visitor.get(link+file).shows(http.StatusOK, "\xff\xd8").lacks("Exif")
		}
	}
}

func TestALinkToAPhonesItemIsServedByTheHub(t *testing.T) {
	m := newMatch(t, hub.Config{VenueNets: hubtest.Loopback})
	phone := hubtest.NewPhone(t).Connect(m.event)
	still, motion := hubtest.ReadFile(t, mediatest.Photo{Name: "a.jpg"}.Write(t)), hubtest.ReadFile(t, mediatest.Clip{Name: "a.mp4"}.Write(t))
	still.LiveID, motion.LiveID = "pair", "pair"
	phone.Publish(motion)
	clip := m.guest.Find(m.event, "a.mp4")
	phone.Publish(still)
	a := m.guest.Find(m.event, "a.jpg")
	m.guest.get("/items/"+a.ID).shows(http.StatusOK, "data-motion", clip.Content())
	m.guest.get("/items/" + clip.ID).leadsTo("/items/" + a.ID)

	phone.HangUp()
	m.guest.Await(a, "away", func(it hubtest.Item) bool { return !it.Available })
	link := m.organiser.share("/items/"+a.ID, nil)
	m.stranger.get(link).shows(http.StatusOK, "It has been asked for")
	phone.Connect(m.event)
	m.guest.Await(a, "fetched", hubtest.Item.OnServer)
	m.guest.Await(clip, "fetched", hubtest.Item.OnServer)
	phone.HangUp()
	m.stranger.get(link).shows(http.StatusOK, link+"/motion/content").lacks(clip.ID, "data-direct")
	m.stranger.get(link+"/motion/content").shows(http.StatusOK, "ftyp")
}

func TestWhoMayShare(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item, private := m.add(t, mediatest.Photo{Name: "a.jpg"}), m.add(t, mediatest.Photo{Name: "b.jpg"})
	m.guest.showTo(private, "private")
	neighbour := browser{m.organiser.Join(m.event, "guest-2")}

	neighbour.tryShare(item, nil).Problem(http.StatusForbidden, "only its owner or an organiser")
	neighbour.Get("/api/v1" + item + "/links").Expect(http.StatusForbidden)
	neighbour.get(item).shows(http.StatusOK, `value="`+m.guest.Hub+item+`"`).lacks(item + "/links")
	m.organiser.tryShare(private, nil).Expect(http.StatusNotFound)
	m.stranger.get(m.guest.share(private, nil)).shows(http.StatusOK).lacks("Only you")
	for _, seconds := range []int{-1, 367 * 24 * 3600} {
		m.guest.tryShare(item, hubtest.Fields{"expires_in": seconds}).Problem(http.StatusBadRequest, "expires_in")
	}
	m.guest.post(item+"/links", url.Values{"expires_in": {"soon"}}).shows(http.StatusBadRequest, "expires_in:")

	// The organiser's link is theirs even once they have become a guest.
	m.organiser.post(item+"/favourite", nil).leadsTo(item)
	made := m.organiser.post(item+"/links", url.Values{"expires_in": {"0"}}).shows(http.StatusOK, "Does not expire")
	link := made.all(`(/shared/\w+)`)[0]
	m.stranger.get(link).shows(http.StatusOK).lacks("works until")
	listed := m.guest.get(item).shows(http.StatusOK, "by an organiser")
	listed.lacks(link)
	withdraw := listed.all(`action="([^"]+/links/\w+/delete)"`)[0]
	neighbour.post(withdraw, nil).shows(http.StatusForbidden)
	m.guest.post(strings.Replace(withdraw, item, private, 1), nil).shows(http.StatusNotFound)
	m.guest.post(withdraw, nil).leadsTo(item + "#share")
	m.expectEnded(link)

	for range 20 {
		m.guest.share(item, nil)
	}
	m.guest.tryShare(item, nil).Problem(http.StatusBadRequest, "withdraw one first")
}

func TestHowALinkEnds(t *testing.T) {
	data := t.TempDir()
	m := newMatch(t, hub.Config{Data: data})
	shared := func(name string, maker browser) (item, link string) {
		item = m.add(t, mediatest.Photo{Name: name + ".jpg"})
		link = maker.share(item, nil)
		m.stranger.get(link).shows(http.StatusOK)
		return item, link
	}

	item, link := shared("expired", m.guest)
	brief := m.guest.share(item, hubtest.Fields{"expires_in": 1})
	hubtest.Eventually(t, "it expires", func() bool { return m.stranger.get(brief).Status != http.StatusOK })
	m.expectEnded(brief)
	var list struct{ Links []shareLink }
	if m.guest.Get("/api/v1" + item + "/links").Decode(&list); len(list.Links) != 1 || list.Links[0].URL != "" || list.Links[0].Expires == nil {
		t.Fatalf("the links are %+v", list.Links)
	}
	m.guest.Send(http.MethodDelete, "/api/v1"+item+"/links/"+list.Links[0].ID, nil).Expect(http.StatusNoContent)
	m.expectEnded(link)

	item, link = shared("private", m.guest)
	m.guest.post(item, url.Values{"caption": {"Goal"}})
	m.stranger.get(link).shows(http.StatusOK)
	m.guest.showTo(item, "private")
	m.expectEnded(link)
	m.guest.showTo(item, "event")
	m.expectEnded(link)

	item, link = shared("hidden", m.guest)
	m.organiser.post(item+"/review", url.Values{"review": {"hidden"}}).shows(http.StatusSeeOther)
	m.expectEnded(link)
	m.guest.tryShare(item, nil).Problem(http.StatusForbidden, "hidden or waiting for review")
	m.organiser.post(item+"/review", url.Values{"review": {"approved"}}).shows(http.StatusSeeOther)
	m.expectEnded(link)

	item, link = shared("deleted", m.organiser)
	m.guest.post(item+"/delete", nil)
	m.expectEnded(link)

	deputy := browser{m.organiser.Join(m.event, "guest-2")}
	giveRole(t, data, m.event, "guest-2", media.CoOrganiser)
	_, link = shared("demoted", deputy)
	giveRole(t, data, m.event, "guest-2", "")
	m.expectEnded(link)

	_, link = shared("blocked", m.guest)
	giveRole(t, data, m.event, "Row F", media.Blocked)
	m.expectEnded(link)
}

func TestEachLinkHasItsOwnRate(t *testing.T) {
	m := newMatch(t, hub.Config{GuestRate: 2})
	item := m.add(t, mediatest.Photo{})
	flooded, other := m.organiser.share(item, nil), m.organiser.share(item, nil)
	hubtest.Eventually(t, "it is limited", func() bool { return m.stranger.get(flooded+"/content").Status == http.StatusTooManyRequests })
	m.stranger.get(other).shows(http.StatusOK)
	m.guest.get(item).shows(http.StatusOK)
}
