package hub_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestANewNameDoesNotReachTheWallUnapproved(t *testing.T) {
	s := newShow(t)
	guest, other := s.Join(s.event, "Row F"), s.Join(s.event, "North stand")
	it := s.photo(guest, "goal.jpg")
	s.cue(it.ID, 0, 60)
	s.cue(it.ID, 0, 60)
	s.cue(s.photo(other, "crowd.jpg").ID, 0, 60)
	s.air()

	guest.Send("PATCH", mePath(s.event), hubtest.Fields{"name": "Row F"}).Expect(200)
	if s.wall("").OnAir.Item != it.ID {
		t.Fatal("saving the same name took the item off the wall")
	}
	guest.Send("PATCH", mePath(s.event), hubtest.Fields{"name": "Rude words"}).Expect(200)
	if shown := s.Get(s.path + "/wall").Expect(200).Body; bytes.Contains(shown, []byte("Rude")) || namesOf(s.desk().Queue) != "crowd.jpg" {
		t.Errorf("the wall has %s, and the queue %q", shown, namesOf(s.desk().Queue))
	}
}

func TestAZipEndsWhenItsGuestIsBlocked(t *testing.T) {
	s := newScene(t, hub.Config{})
	slow, release := heldBack(t, mediatest.Photo{Name: "slow.jpg"}.Write(t))
	defer release()
	hubtest.NewPhone(t).Connect(s.event).Publish(slow)
	first, later := s.east.Find(s.event, slow.Name), s.upload(t, mediatest.Photo{Name: "later.jpg"})
	east := s.at("/roster/" + idOf(s.east, s.event))

	answer := s.east.Open("POST", s.at("/zip"), strings.NewReader(`{"items": ["`+first.ID+`", "`+later.ID+`"]}`))
	defer answer.Body.Close()
	s.organiser.Send("PATCH", east, hubtest.Fields{"role": "blocked"}).Expect(204)
	release()
	if zip, err := io.ReadAll(answer.Body); answer.StatusCode != http.StatusOK || err == nil || bytes.Contains(zip, []byte("later.jpg")) {
		t.Errorf("status %d, and %d bytes that ended with %v", answer.StatusCode, len(zip), err)
	}
}
