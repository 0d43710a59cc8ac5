package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// personalLink returns a new personal link of a browser's, and its path.
func (m match) personalLink(b browser) (link, path string) {
	link = b.post(m.path+"/mine/link", nil).shows(http.StatusOK).all(`id="personal-link">([^<]+)`)[0]
	_, rest, _ := strings.Cut(link, "/me/")
	return link, "/me/" + rest
}

func TestTheJoinPageFollowsTheEvent(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.stranger.get("/join/"+m.event.Code).shows(http.StatusOK, "Everyone who joins can see", "until the organiser deletes it", "never what you set to").
		lacks("approves", "collects every", "terms")

	wedding := m.organiser.CreateEvent(hubtest.Fields{
		"reviewed": true, "upload_only": true, "reveal": "2099-05-01T10:00:00Z", "keep_until": "2099-06-01T10:00:00Z", "collect": "all",
		"terms": "<b>No flash</b>", "sections": []hubtest.Fields{{"name": "Terrace", "lat": 40, "lon": -3, "radius": 20}},
	})
	var event struct{ Sections []struct{ ID string } }
	m.organiser.Get("/api/v1/events/" + wedding.ID).Decode(&event)
	join, terrace := "/join/"+wedding.Code, event.Sections[0].ID
	m.stranger.get(join+"?section="+terrace).shows(http.StatusOK, "until Fri 1 May 2099, 12:00", "approves each item", "kept until Mon 1 Jun 2099",
		"collects every original", "&lt;b&gt;No flash", `name="section" value="`+terrace).lacks("Everyone who joins")

	me := "/api/v1/events/" + wedding.ID + "/me"
	m.guest.post(join, url.Values{"name": {"Row A"}, "section": {terrace}, "off_wall": {"on"}}).leadsTo("/events/" + wedding.ID)
	m.guest.get(me).shows(http.StatusOK, `"section":"`+terrace, `"off_wall":true`)
	m.guest.post("/events/"+wedding.ID+"/mine", named(" ")).shows(http.StatusBadRequest, "name: is needed")
	m.guest.post("/events/"+wedding.ID+"/mine", named("Row B")).Expect(http.StatusSeeOther)
	m.guest.get(me).shows(http.StatusOK, `"name":"Row B"`, `"section":"`+terrace, `"off_wall":false`)

	b := m.stranger
	var joined struct{ Token string }
	b.Send("POST", "/api/v1/join", hubtest.Fields{"code": wedding.Code, "name": "Row C", "section": "gone", "off_wall": true}).Expect(201).Decode(&joined)
	b.Token = joined.Token
	b.get(me).shows(http.StatusOK, `"section":null`, `"off_wall":true`)
	b.get(join + "?section=" + terrace).leadsTo("/events/" + wedding.ID)
	b.get(me).shows(http.StatusOK, `"section":"`+terrace)
}

func TestMineSaysWhereEachItemIsAndActsOnMany(t *testing.T) {
	m := newMatch(t, hub.Config{})
	mine, other := m.path+"/mine", browser{m.organiser.Join(m.event, "<i>Row G</i>")}
	m.guest.get(mine).shows(http.StatusOK, "Nothing of yours yet", "Row F")
	m.organiser.get(mine).shows(http.StatusOK, "Nothing of yours yet").lacks("personal link")
	browser{m.organiser.Join(m.organiser.CreateEvent(nil), "Row A")}.get(mine).shows(http.StatusNotFound)

	uploaded := strings.TrimPrefix(m.add(t, mediatest.Photo{Name: "<u>.jpg"}), "/items/")
	link, _ := m.personalLink(m.guest)
	phone := hubtest.NewPhone(t).Connect(hubtest.Event{JoinURL: link})
	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "held.jpg", Device: "phone"}.Write(t)))
	held := m.guest.Find(m.event, "held.jpg")
	m.guest.get(mine).shows(http.StatusOK, "Only on your phone<", "Safe on the server<", "&lt;u&gt;.jpg", "1 item is only on your phone")
	m.guest.get("/items/"+held.ID).shows(http.StatusOK, "Keep it safe")
	phone.HangUp()
	m.guest.Await(held, "away", func(it hubtest.Item) bool { return !it.Available })
	m.guest.post(mine+"/edit", url.Values{"all": {"true"}, "show": {"unasked"}, "safe": {"true"}}).leadsTo(mine + "?done=safe&n=1")
	m.guest.get(mine+"?show=phone").shows(http.StatusOK, "Only on your phone, which is away. It will be copied").lacks("Safe on the server<")
	phone.Connect(m.event)
	m.guest.Await(held, "safe", hubtest.Item.OnServer)

	both := url.Values{"item": {uploaded, held.ID}, "many": {"true"}, "caption": {""}, "visibility": {"named"}}
	other.post(mine+"/delete", both).leadsTo(mine + "?done=nothing")
	m.guest.post("/items/"+uploaded, url.Values{"caption": {"Goal"}}).Expect(http.StatusSeeOther)
	m.guest.post(mine+"/edit", both).shows(http.StatusBadRequest, "named: choose")
	search := url.Values{"item": both["item"], "visibility": {"named"}, "guest": {"row"}, "find": {"true"}}
	both["named"] = m.guest.post(mine+"/edit", search).shows(http.StatusOK, "&lt;i&gt;Row G").all(`name="named" value="(\w+)"`)
	m.guest.post(mine+"/edit", both).leadsTo(mine + "?done=changed&n=2")
	m.guest.get(mine+"?show=limited").shows(http.StatusOK, "1 named guest", ">Goal<", "Safe on the server, and on your phone")
	m.guest.get("/items/"+uploaded).shows(http.StatusOK, `value="`+both.Get("named")+`" checked`)

	m.guest.get(mine+"/delete?all=true").shows(http.StatusOK, "Delete 2 items?")
	m.guest.post(mine+"/delete", url.Values{"all": {"true"}, "count": {"1"}}).shows(http.StatusBadRequest, "there are now 2 items")
	m.guest.post(mine+"/delete", url.Values{"all": {"true"}, "count": {"2"}}).leadsTo(mine + "?done=deleted&n=2")
	other.AwaitGone(held)
}

func TestMinePagesThroughFiveThousandItems(t *testing.T) {
	const n = 5000
	m := newMatch(t, hub.Config{SummarizeEvery: time.Hour})
	mine := m.path + "/mine"
	link, _ := m.personalLink(m.guest)
	phone, file := hubtest.NewPhone(t), hubtest.ReadFile(t, mediatest.Photo{}.Write(t))
	for i := range n {
		file.Name, file.Start = fmt.Sprintf("%d.jpg", i), file.Start.Add(time.Second)
		copy(file.Digest[:], file.Name)
		phone.Publish(file)
	}
	phone.Connect(hubtest.Event{JoinURL: link})
	hubtest.Eventually(t, "all are published", func() bool { return m.guest.Search(m.event, "limit=1&histogram=false").Total == n })
	phone.HangUp()

	older := m.guest.get(mine).shows(http.StatusOK, "Page 1 of 100", ">4999.jpg<", ">4950.jpg<").link("Older")
	m.guest.get(older).shows(http.StatusOK, ">4949.jpg<").lacks(">4950.jpg<")
	m.guest.get(mine+"?page=9223372036854775807").shows(http.StatusOK, "Page 100 of 100", ">0.jpg<").lacks("Older")
	m.guest.post(mine+"/edit", url.Values{"all": {"true"}, "visibility": {"private"}}).leadsTo(mine + "?done=changed&n=5000")
	if total := m.organiser.Search(m.event, "").Total; total != 0 {
		t.Errorf("the organiser still sees %d", total)
	}
}

func TestACaptionInAReviewedEventWaits(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item := m.add(t, mediatest.Photo{})
	other := browser{m.organiser.Join(m.event, "Row G")}
	m.organiser.Send("PATCH", "/api/v1"+m.path, hubtest.Fields{"reviewed": true}).Expect(http.StatusOK)
	other.get(item).shows(http.StatusOK)
	m.guest.post(item, url.Values{"caption": {"Goal"}}).leadsTo(item)
	other.get(item).shows(http.StatusNotFound)
	m.guest.get(m.path+"/mine?show=withheld").shows(http.StatusOK, "Waiting for review")
}

func TestAPersonalLinkSignsInOneBrowser(t *testing.T) {
	m := newMatch(t, hub.Config{})
	_, path := m.personalLink(m.guest)
	if m.stranger.get(path).shows(http.StatusOK, "Continue as <bdi>Row F").cookie() != nil {
		t.Error("looking at the link signed a browser in")
	}
	m.stranger.post(path, nil, "Origin", "http://elsewhere.test").Expect(http.StatusForbidden)
	m.organiser.post(path, nil).shows(http.StatusForbidden, "private window")
	browser{m.organiser.Join(m.event, "Row G")}.get(path).shows(http.StatusOK, "This browser is <bdi>Row G")

	concert := m.organiser.CreateEvent(hubtest.Fields{"name": "Concert"})
	second := browser{m.organiser.Join(concert, "Row A")}
	second.post(path, nil).leadsTo(m.path + "/mine")
	second.get("/").shows(http.StatusOK, "Cup final", "Concert")
	m.guest.get("/").shows(http.StatusOK, "Cup final").lacks("Concert")
	m.stranger.post(path, nil).shows(http.StatusNotFound, "has been used")

	second.get(m.path+"/mine/leave").shows(http.StatusOK, "Leave and erase everything?")
	second.post(m.path+"/mine/leave", nil).shows(http.StatusBadRequest, "nothing was erased")
	second.post(m.path+"/mine/leave", url.Values{"sure": {"on"}}).leadsTo("/left")
	second.get("/").shows(http.StatusOK, "Concert").lacks("Cup final")
	m.guest.get(m.path).shows(http.StatusUnauthorized)
	m.guest.get("/left").shows(http.StatusOK, "You have left")
}

func TestTheOrganisersPersonalLinkMakesOnlyAGuest(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.organiser.Upload(m.event, "file", mediatest.Photo{Name: "own.jpg"}.Write(t)).Expect(http.StatusCreated)
	_, path := m.personalLink(m.organiser)
	b := m.stranger
	b.Token = b.post(path, nil).leadsTo(m.path + "/mine").cookie().Value
	b.get(m.path+"/mine").shows(http.StatusOK, "own.jpg")
	b.get(m.path + "/settings").shows(http.StatusForbidden)
	b.Send("POST", "/api/v1/events", hubtest.Fields{"name": "Concert", "zone": "UTC"}).Problem(http.StatusForbidden)
}
