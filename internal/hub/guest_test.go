package hub_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

func mePath(e hubtest.Event) string { return "/api/v1/events/" + e.ID + "/me" }

func idOf(c hubtest.Client, e hubtest.Event) string {
	var me struct{ ID string }
	c.Get(mePath(e)).Expect(200).Decode(&me)
	return me.ID
}

// linkOf returns the event with a new personal link of a guest's for its join URL.
func linkOf(c hubtest.Client, e hubtest.Event) hubtest.Event {
	var link struct{ URL string }
	c.Do("POST", mePath(e)+"/links", nil).Expect(201).Decode(&link)
	e.JoinURL = link.URL
	return e
}

func (s *scene) phoneOfNorth(t *testing.T) *hubtest.Phone {
	return hubtest.NewPhone(t).Connect(linkOf(s.north, s.event))
}

func TestAnItemForNamedGuests(t *testing.T) {
	s := newScene(t, hub.Config{})
	it, west := s.upload(t, mediatest.Photo{Place: &media.Point{Lat: 40, Lon: -3}}), s.organiser.Join(s.event, "West stand")
	concert := s.organiser.CreateEvent(nil)
	east, outsider := idOf(s.east, s.event), idOf(s.organiser.Join(concert, "Row A"), concert)
	for _, bad := range []hubtest.Fields{
		{"visibility": "named"},
		{"visibility": "named", "named": []string{}},
		{"visibility": "named", "named": []string{east, outsider}},
		{"visibility": "named", "named": []string{east + "," + outsider}},
		{"visibility": "named", "named": slices.Repeat([]string{east}, 51)},
		{"named": []string{east}},
	} {
		s.north.Send("PATCH", it.Path(), bad).Problem(400, "named:")
	}
	named := hubtest.Fields{"visibility": "named", "named": []string{east}, "place_hidden": true}
	s.east.Send("PATCH", it.Path(), named).Problem(403)
	if own := s.north.Send("PATCH", it.Path(), named).Expect(200); own.Item().Lat == nil || !bytes.Contains(own.Body, []byte(east)) {
		t.Errorf("its owner is told %s", own.Body)
	}
	if seen := s.east.Get(it.Path()).Expect(200); seen.Item().Lat != nil || bytes.Contains(seen.Body, []byte(east)) {
		t.Errorf("a named guest is told %s", seen.Body)
	}
	s.organiser.Get(it.Path()).Expect(200)
	west.Get(it.Path()).Problem(404)
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "named"}).Problem(400)
}

func TestGuestsAreFoundByNameUnlessTheEventIsSealed(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.organiser.Join(s.event, "Tribuna Ñ [*]^")
	s.organiser.Join(s.organiser.CreateEvent(nil), "South stand")
	names := "/api/v1/events/" + s.event.ID + "/names?name="
	for text, want := range map[string]string{"STAND": "East stand", "a+ñ": "Tribuna Ñ [*]^", "[*]^": "Tribuna Ñ [*]^", "e*d": "", "%25": "", "%3F": ""} {
		var found struct{ Guests []struct{ Name string } }
		s.north.Get(names + text).Expect(200).Decode(&found)
		got := ""
		for _, g := range found.Guests {
			got += g.Name
		}
		if got != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}
	s.north.Get(names).Problem(400, "name:")
	s.organiser.Send("PATCH", "/api/v1/events/"+s.event.ID, hubtest.Fields{"upload_only": true}).Expect(200)
	s.north.Get(names + "stand").Problem(403)
}

func TestAGuestsSeveralPhonesAndUploadsMakeOneItem(t *testing.T) {
	s := newScene(t, hub.Config{})
	first, second, file := s.phoneOfNorth(t), s.phoneOfNorth(t), photo(t, "goal.jpg")
	first.Publish(file)
	it := s.east.Find(s.event, file.Name)
	if it.Guest != "North stand" {
		t.Fatalf("the phone's item is by %q", it.Guest)
	}
	gone := *file
	gone.Gone, gone.Withdrawn = true, true
	second.Publish(&gone) // which it never had
	second.Publish(file)
	s.settle(t, second)
	if got := s.east.Search(s.event, ""); got.Total != 1 || got.Items[0].ID != it.ID {
		t.Fatalf("the event has %s", got.Names())
	}

	second.HangUp()
	first.Publish(&gone)
	s.east.Await(it, "away with the phone that still has it", func(it hubtest.Item) bool { return !it.Available })
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Expect(200)
	second.Connect(s.event)
	s.east.Await(it, "collected", hubtest.Item.OnServer)

	if again := s.north.Upload(s.event, "file", file.Path).Expect(200).Item(); again.ID != it.ID {
		t.Errorf("the upload became %s", again.ID)
	}
	second.Publish(&gone)
	s.east.Await(it, "kept for its upload", func(it hubtest.Item) bool { return it.Racks() == "/server-rack" })
	if !bytes.Equal(s.east.Get(it.Content()).Expect(200).Body, read(t, file.Path)) {
		t.Error("the original is wrong")
	}
}

func TestASecondPhoneServesWhileTheFirstIsAwayAndHearsOfADeletion(t *testing.T) {
	s := newScene(t, hub.Config{})
	first, second, file := s.phoneOfNorth(t), s.phoneOfNorth(t), photo(t, "goal.jpg")
	first.Publish(file)
	it := s.east.Find(s.event, file.Name)
	second.Publish(file)
	s.settle(t, second)
	first.HangUp()
	hubtest.Eventually(t, "the second phone serves it", func() bool {
		return bytes.Equal(s.east.Get(it.Content()+"?via=hub").Body, read(t, file.Path))
	})
	s.north.Do("DELETE", it.Path(), nil).Expect(204)
	heard, _ := second.Heard()
	if !slices.ContainsFunc(heard, func(n phonelink.Notice) bool { return n.Digest == file.Digest && n.State == media.Deleted }) {
		t.Errorf("the deletion returned when the second phone had heard only %v", heard)
	}
}

func TestTheUploadOfALostItemIsAsPrivateAsItWas(t *testing.T) {
	s := newScene(t, hub.Config{})
	phone, file := s.phoneOfNorth(t), photo(t, "goal.jpg")
	phone.Publish(file)
	it := s.north.Find(s.event, file.Name)
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "private", "caption": "Goal"}).Expect(200)
	file.Gone = true
	phone.Publish(file)
	s.north.AwaitGone(it)
	if back := s.north.Upload(s.event, "file", file.Path).Expect(201).Item(); back.Visibility != "private" || back.Caption != "Goal" {
		t.Errorf("it came back as %+v", back)
	}
}

func TestAPersonalLinkAdmitsOnePhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	replaced, link := linkOf(s.north, s.event), linkOf(s.north, s.event)
	phone := hubtest.NewPhone(t).Connect(link)
	for _, ended := range []hubtest.Event{replaced, link} {
		if _, err := hubtest.NewPhone(t).Call(ended); !errors.Is(err, media.ErrNotFound) {
			t.Errorf("a link that has ended gave %v", err)
		}
	}
	phone.HangUp()
	phone.Connect(link)
}

func TestLeavingErasesEverything(t *testing.T) {
	s := newScene(t, hub.Config{})
	const name, caption = "Seat 4711", "Words of the leaver"
	s.north.Send("PATCH", mePath(s.event), hubtest.Fields{"name": name}).Expect(200)
	still, clip := livePhoto(t)
	s.north.Upload(s.event, "file", clip).Expect(201)
	live := s.north.Upload(s.event, "file", still).Expect(201).Item()
	var shared struct{ URL string }
	s.north.Do("POST", live.Path()+"/links", nil).Expect(201).Decode(&shared)
	s.north.Do("PUT", live.Path()+"/favourite", nil).Expect(204)
	s.north.Continue(s.north.Begin(1<<20, "event", s.event.ID, "filename", "half.jpg").Begun(), 0, read(t, still)).Expect(204)

	phone, held, lost := s.phoneOfNorth(t), photo(t, "held.jpg"), photo(t, "lost.jpg")
	held.Picture = read(t, held.Path)
	phone.Publish(held)
	phone.Publish(lost)
	lostItem := s.north.Find(s.event, lost.Name)
	s.north.Send("PATCH", lostItem.Path(), hubtest.Fields{"caption": caption}).Expect(200)
	lost.Gone = true
	phone.Publish(lost)
	s.north.AwaitGone(lostItem)
	unused := linkOf(s.north, s.event)

	s.east.Do("DELETE", mePath(s.organiser.CreateEvent(nil)), nil).Problem(404)
	s.north.Do("DELETE", mePath(s.event), nil).Expect(204)
	s.north.Get(mePath(s.event)).Problem(401)
	s.east.Get(shared.URL).Expect(404)
	s.east.Get(unused.JoinURL).Expect(404)
	if got := s.east.Search(s.event, ""); got.Total > 0 {
		t.Errorf("the event still has %s", got.Names())
	}

	// Whatever was still to be erased is erased by the next hub.
	s.restart(t, func() {
		c, err := catalog.Open(t.Context(), filepath.Join(s.data, "catalog.db"))
		hubtest.Must(t, err)
		copied := filepath.Join(t.TempDir(), "copy.db")
		_, err = c.Snapshot(t.Context(), copied)
		hubtest.Must(t, errors.Join(err, c.Close()))
		rows := string(read(t, copied))
		for _, trace := range []string{name, caption, "held.jpg", "lost.jpg", "live.jpg", "live.mov"} {
			if strings.Contains(rows, trace) || !strings.Contains(rows, "East stand") {
				t.Errorf("the catalog still has %q, or has lost another guest", trace)
			}
		}
	})
	s.awaitNoFiles(t)
	hubtest.Eventually(t, "the unfinished upload is erased", func() bool { return len(s.files("uploads")) == 0 })
	if _, err := phone.Call(s.event); !errors.Is(err, phonelink.ErrLeft) {
		t.Errorf("the phone's next call gave %v", err)
	}
	if _, err := os.Stat(held.Path); err != nil {
		t.Error(err)
	}
}
