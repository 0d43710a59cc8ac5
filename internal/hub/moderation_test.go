package hub_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/coder/websocket"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// at returns the API's path of something of the scene's event.
func (s *scene) at(rest string) string { return "/api/v1/events/" + s.event.ID + rest }

type verdicts struct {
	Undo    []hubtest.Fields
	Refused []struct{ ID, Why string }
}

func (s *scene) decide(decisions ...hubtest.Fields) (v verdicts) {
	s.organiser.T.Helper()
	s.organiser.Send("POST", s.at("/review"), hubtest.Fields{"decisions": decisions}).Expect(200).Decode(&v)
	return v
}

func verdict(it hubtest.Item, review string) hubtest.Fields {
	return hubtest.Fields{"id": it.ID, "review": review, "caption": it.Caption}
}

// wantQueues checks the lengths of the queues, as listed and as counted.
func (s *scene) wantQueues(t *testing.T, waiting, reported, hidden int) {
	t.Helper()
	for name, want := range map[string]int{"waiting": waiting, "reported": reported, "hidden": hidden} {
		var q struct {
			Backlog map[string]int
			Items   []any
		}
		if s.organiser.Get(s.at("/review?queue=" + name)).Expect(200).Decode(&q); len(q.Items) != want || q.Backlog[name] != want {
			t.Errorf("%s lists %d and counts %d, want %d", name, len(q.Items), q.Backlog[name], want)
		}
	}
}

// memberPath returns the roster's path of the guest with a name.
func (s *scene) memberPath(t *testing.T, name string) string {
	t.Helper()
	var roster struct{ Guests []struct{ ID, Name string } }
	s.organiser.Get(s.at("/roster")).Expect(200).Decode(&roster)
	for _, g := range roster.Guests {
		if g.Name == name {
			return s.at("/roster/" + g.ID)
		}
	}
	t.Fatalf("no guest is called %q: %v", name, roster)
	return ""
}

func (s *scene) inviteTo(by hubtest.Client, role string) hubtest.Fields {
	var link struct{ URL string }
	by.Send("POST", s.at("/invitations"), hubtest.Fields{"role": role}).Expect(201).Decode(&link)
	return hubtest.Fields{"secret": path.Base(link.URL)}
}

const acceptPath = "/api/v1/invitations/accept"

func TestApprovalIsOfWhatTheOrganiserSaw(t *testing.T) {
	s := newScene(t, hub.Config{})
	editEvent(s.organiser, s.event, hubtest.Fields{"reviewed": true}).Expect(200)
	a, b, secret := s.upload(t, mediatest.Photo{Device: "a"}), s.upload(t, mediatest.Photo{Device: "b"}), s.upload(t, mediatest.Photo{Device: "c"})
	s.north.Send("PATCH", secret.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	s.wantQueues(t, 2, 0, 0)

	changed := s.north.Send("PATCH", a.Path(), hubtest.Fields{"caption": "new words"}).Expect(200).Item()
	if v := s.decide(verdict(a, "approved"), verdict(b, "approved"), verdict(secret, "approved")); len(v.Undo) != 1 || len(v.Refused) != 2 {
		t.Fatalf("only the unchanged item should pass: %+v", v)
	}
	s.east.Get(a.Path()).Expect(404)
	s.east.Get(b.Path()).Expect(200)

	// Nor does an undo approve words that came later.
	s.decide(verdict(changed, "approved"))
	hiding := s.decide(verdict(changed, "hidden"))
	s.north.Send("PATCH", a.Path(), hubtest.Fields{"caption": "worse words"}).Expect(200)
	if v := s.decide(hiding.Undo...); len(v.Refused) != 1 {
		t.Errorf("undoing: %+v", v)
	}
	// Nor does a stale page overrule another organiser.
	if v := s.decide(hubtest.Fields{"id": a.ID, "review": "approved", "caption": "worse words", "was": "pending"}); len(v.Refused) != 1 {
		t.Errorf("from a stale page: %+v", v)
	}
	s.east.Get(a.Path()).Expect(404)

	waiting := s.upload(t, mediatest.Photo{Device: "d"})
	editEvent(s.organiser, s.event, hubtest.Fields{"reviewed": false}).Expect(200)
	s.east.Get(waiting.Path()).Expect(404)
	s.wantQueues(t, 1, 0, 1)
	for _, bad := range [][]hubtest.Fields{{}, {verdict(b, "")}, {verdict(b, "fine")}, {verdict(b, "hidden"), verdict(b, "approved")}} {
		s.organiser.Send("POST", s.at("/review"), hubtest.Fields{"decisions": bad}).Expect(400)
	}
}

func TestAReviewedItemsPreviewIsTheHubsOwn(t *testing.T) {
	s := newScene(t, hub.Config{VenueNets: hubtest.Loopback})
	editEvent(s.organiser, s.event, hubtest.Fields{"reviewed": true}).Expect(200)
	phone, lying, unseen := hubtest.NewPhone(t).Connect(s.event), photo(t, "lying.jpg"), photo(t, "unseen.jpg")
	lying.Picture = mediatest.Photo{Width: 16, Height: 16}.Bytes(t)
	phone.Publish(lying)
	phone.Publish(unseen)
	it, other := s.organiser.Find(s.event, "lying.jpg"), s.organiser.Find(s.event, "unseen.jpg")
	s.decide(verdict(it, "approved"))
	if got := s.east.Get(it.Content()).Expect(200).Body; !bytes.Equal(got, read(t, lying.Path)) {
		t.Error("the original differs")
	}
	phone.HangUp()
	s.organiser.Await(other, "its phone is away", func(it hubtest.Item) bool { return !it.Available })
	picture, err := jpeg.DecodeConfig(bytes.NewReader(s.east.Get(it.Thumbnail()).Expect(200).Body))
	if err != nil || picture.Width == 16 {
		t.Errorf("the preview is the phone's: %+v, %v", picture, err)
	}
	if v := s.decide(verdict(other, "approved")); len(v.Refused) != 1 {
		t.Errorf("an item that nobody could see was approved: %+v", v)
	}
	s.organiser.Do("DELETE", it.Path(), nil).Expect(204)
	s.organiser.Do("DELETE", other.Path(), nil).Expect(204)
	s.awaitNoFiles(t)
}

func TestHidingSettlesReportsAndUndoingReopensThem(t *testing.T) {
	s := newScene(t, hub.Config{})
	it := s.upload(t, mediatest.Photo{})
	s.east.Send("POST", it.Path()+"/reports", hubtest.Fields{"reason": "privacy"}).Expect(201)
	s.wantQueues(t, 0, 1, 0)
	hiding := s.decide(verdict(it, "hidden"))
	s.wantQueues(t, 0, 0, 1)
	s.east.Get(it.Path()).Expect(404)
	s.decide(hiding.Undo...)
	s.wantQueues(t, 0, 1, 0)
	s.east.Get(it.Path()).Expect(200)
	s.decide(verdict(it, "approved"))
	s.wantQueues(t, 0, 0, 0)
}

func TestBlockingShutsAGuestOut(t *testing.T) {
	s := newScene(t, hub.Config{})
	it := s.upload(t, mediatest.Photo{})
	var link struct{ URL string }
	s.north.Send("POST", it.Path()+"/links", hubtest.Fields{}).Expect(201).Decode(&link)
	upload := s.north.Begin(1<<20, "event", s.event.ID).Begun()
	s.north.Continue(upload, 0, mediatest.Photo{}.Bytes(t)).Expect(204)
	socket, _, err := websocket.Dial(t.Context(), s.north.Hub+livePath(s.event), //nolint:bodyclose // Dial does
		&websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + s.north.Token}}})
	hubtest.Must(t, err)
	phone := hubtest.NewPhone(t)
	phone.Hello.Name = "Row F"
	phone.Connect(s.event).Publish(photo(t, "held.jpg"))
	held := s.east.Find(s.event, "held.jpg")

	for _, name := range []string{"North stand", "Row F"} {
		s.organiser.Send("PATCH", s.memberPath(t, name), hubtest.Fields{"role": "blocked"}).Expect(204)
	}
	s.north.Get(s.event.Items()).Expect(401)
	s.east.Get(link.URL).Expect(404)
	if found := s.east.Search(s.event, ""); found.Total != 0 || s.organiser.Get(held.Path()).Item().Available {
		t.Errorf("guests still find %q, or the phone is still here", found.Names())
	}
	if _, err := phone.Call(s.event); !errors.Is(err, media.ErrForbidden) {
		t.Errorf("the phone called again: %v", err)
	}
	patience, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for err == nil {
		_, _, err = socket.Read(patience)
	}
	hubtest.Must(t, patience.Err())
	hubtest.Eventually(t, "the upload is erased", func() bool { return len(s.files("uploads")) == 0 })

	s.organiser.Send("PATCH", s.memberPath(t, "North stand"), hubtest.Fields{"role": ""}).Expect(204)
	s.north.Get(it.Path()).Expect(200)
	s.wantQueues(t, 0, 0, 2)
	s.decide(verdict(it, "approved"))
	s.east.Get(link.URL).Expect(404)
}

func TestACoOrganiserHasPowerOverOneEventOnly(t *testing.T) {
	s := newScene(t, hub.Config{})
	elsewhere := s.organiser.CreateEvent(nil)
	foreign := s.organiser.Join(elsewhere, "guest-1").Upload(elsewhere, "file", mediatest.Photo{}.Write(t)).Expect(201).Item()
	own := s.organiser.Upload(s.event, "file", mediatest.Photo{}.Write(t)).Expect(201).Item()
	invitation := s.inviteTo(s.organiser, "organiser")
	s.organiser.Send("POST", acceptPath, invitation).Expect(409)
	s.north.Send("POST", acceptPath, invitation).Expect(200)
	s.east.Send("POST", acceptPath, invitation).Expect(404)

	s.north.Get(s.at("/dashboard")).Expect(200)
	s.north.Get("/api/v1/events/" + elsewhere.ID + "/dashboard").Expect(404)
	if v := s.decide(verdict(foreign, "hidden")); len(v.Refused) != 1 {
		t.Errorf("another event's item was hidden: %+v", v)
	}
	s.north.Send("PATCH", s.memberPath(t, own.Guest), hubtest.Fields{"role": "blocked"}).Expect(403)
	s.north.Send("PATCH", s.memberPath(t, "East stand"), hubtest.Fields{"role": "organiser"}).Expect(400)
	s.north.Send("POST", s.at("/invitations"), hubtest.Fields{"role": "organiser"}).Expect(403)
	s.north.Do("DELETE", s.at("?name=Cup+final"), nil).Expect(403)
	editEvent(s.north, s.event, hubtest.Fields{"keep_until": time.Now().Add(time.Hour)}).Expect(403)

	passedOn := s.inviteTo(s.north, "broadcaster")
	s.organiser.Send("PATCH", s.memberPath(t, "North stand"), hubtest.Fields{"role": ""}).Expect(204)
	s.north.Get(s.at("/dashboard")).Expect(403)
	s.east.Send("POST", acceptPath, passedOn).Expect(404)
}

func TestOrganisingIsForOrganisers(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.east.Send("POST", acceptPath, s.inviteTo(s.organiser, "broadcaster")).Expect(200)
	outsider, it := s.organiser.Join(s.organiser.CreateEvent(nil), "guest-1"), s.upload(t, mediatest.Photo{})
	member := path.Base(s.memberPath(t, "North stand"))
	for _, c := range []struct {
		method, path string
		body         hubtest.Fields
	}{
		{"GET", "/review", nil},
		{"POST", "/review", hubtest.Fields{"decisions": []any{verdict(it, "hidden")}}},
		{"POST", "/reveal", nil},
		{"GET", "/roster", nil},
		{"PATCH", "/roster/" + member, hubtest.Fields{"role": "blocked"}},
		{"POST", "/invitations", hubtest.Fields{"role": "broadcaster"}},
		{"GET", "/invitations", nil},
		{"DELETE", "/invitations/x", nil},
		{"GET", "/dashboard", nil},
		{"GET", "/collection", nil},
		{"POST", "/collection", nil},
		{"GET", "/collection/" + member, nil},
		{"GET", "/export", nil},
		{"DELETE", "?name=Cup+final", nil},
	} {
		for client, want := range map[hubtest.Client]int{s.north: 403, s.east: 403, outsider: 404, {T: t, Hub: outsider.Hub}: 401} {
			if got := client.Send(c.method, s.at(c.path), c.body).Status; got != want {
				t.Errorf("%s %s: %d, want %d", c.method, c.path, got, want)
			}
		}
	}
}

func TestRevealingAndTheRoster(t *testing.T) {
	s := newScene(t, hub.Config{})
	editEvent(s.organiser, s.event, hubtest.Fields{"upload_only": true}).Expect(200)
	it := s.upload(t, mediatest.Photo{})
	s.east.Get(it.Path()).Expect(404)
	s.organiser.Do("POST", s.at("/reveal"), nil).Expect(200)
	s.east.Get(it.Path()).Expect(200)

	for i := range 55 {
		s.organiser.Join(s.event, fmt.Sprint("guest-", i))
	}
	for query, want := range map[string][2]int{"": {50, 57}, "page=2": {7, 57}, "page=9223372036854775807": {0, 57}, "q=STAND": {2, 2}, "q=%25": {0, 0}} {
		var r struct {
			Guests []any
			Total  int
		}
		if s.organiser.Get(s.at("/roster?" + query)).Expect(200).Decode(&r); [2]int{len(r.Guests), r.Total} != want {
			t.Errorf("%q lists %d of %d, want %v", query, len(r.Guests), r.Total, want)
		}
	}
}

func TestAnOrganiserErasesOnlyAGuestWhoIsBlocked(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.north.Send("PATCH", s.upload(t, mediatest.Photo{}).Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	north, erase := s.memberPath(t, "North stand"), hubtest.Fields{"role": "left"}
	s.organiser.Send("PATCH", north, erase).Problem(400, "blocked")
	s.organiser.Send("PATCH", north, hubtest.Fields{"role": "blocked"}).Expect(204)
	s.east.Send("PATCH", north, erase).Expect(403)
	s.organiser.Send("PATCH", north, erase).Expect(204)
	s.awaitNoFiles(t)
	s.organiser.Send("PATCH", north, hubtest.Fields{"role": ""}).Expect(404)
}
