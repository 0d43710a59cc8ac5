package hub_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
)

const clipSize = 600 << 10

// brief has a copy safe from eviction for 20 ms, and interest gone in a second.
const brief = 300 * time.Millisecond

func roomFor(clips float64) *int64 { return new(int64(clips * clipSize)) }

// shoot returns a clip of clipSize that is unlike any of another name.
func shoot(t *testing.T, name string) *hubtest.File {
	path := mediatest.Clip{Name: name + ".mp4"}.Write(t)
	clip := read(t, path)
	rest := clipSize - len(clip)
	clip = fmt.Appendf(binary.BigEndian.AppendUint32(clip, uint32(rest)), "free%*s", rest-8, name)
	hubtest.Must(t, os.WriteFile(path, clip, 0o600))
	return hubtest.ReadFile(t, path)
}

func (s *scene) publish(p *hubtest.Phone, f *hubtest.File) hubtest.Item {
	p.Publish(f)
	return s.north.Find(s.event, f.Name)
}

// popular has two guests watch an item, and waits for its server copy.
func (s *scene) popular(it hubtest.Item) {
	s.north.Get(it.Content(), "Range", "bytes=0-0")
	s.east.Get(it.Content(), "Range", "bytes=0-0")
	s.north.Await(it, "on the server rack", hubtest.Item.OnServer)
}

func (s *scene) order(it hubtest.Item, copies int) hubtest.Item {
	return s.organiser.Send("PATCH", it.Path(), hubtest.Fields{"replication": copies}).Expect(200).Item()
}

func (s *scene) stored(it hubtest.Item) string {
	return filepath.Join(s.data, "rack", "event="+s.event.ID, "videos", it.ID[:2], it.ID+".mp4")
}

func (s *scene) awaitEviction(t *testing.T, it hubtest.Item) {
	t.Helper()
	s.north.Await(it, "evicted", func(it hubtest.Item) bool { return !it.OnServer() })
	hubtest.Eventually(t, "its file is removed", func() bool { _, err := os.Stat(s.stored(it)); return os.IsNotExist(err) })
}

func TestAnOrganiserAsksForCopiesAndCanChangeNothingElse(t *testing.T) {
	s := newScene(t, hub.Config{})
	it := s.publish(hubtest.NewPhone(t).Connect(s.event), shoot(t, "goal"))
	s.east.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Problem(403)
	s.organiser.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2, "caption": "Mine"}).Problem(403)
	s.organiser.Send("PATCH", it.Path(), hubtest.Fields{"replication": 11}).Problem(400, "replication")
	if got := s.order(it, 5).Replication; got != 5 {
		t.Errorf("replication %d, want 5", got)
	}
	s.north.Await(it, "on the server rack", hubtest.Item.OnServer)

	own := s.east.Upload(s.event, "file", shoot(t, "own").Path).Expect(201).Item()
	for who, copies := range map[hubtest.Client]string{s.east: "4", s.organiser: "3"} {
		cookie := who.Cookie()
		who.Token = ""
		who.Do("POST", "/items/"+own.ID, strings.NewReader(url.Values{"replication": {copies}}.Encode()),
			"Cookie", cookie, "Content-Type", "application/x-www-form-urlencoded").Expect(303)
	}
	if got := s.order(own, 1).Replication; got != 4 {
		t.Errorf("the organiser brought the owner's 4 to %d", got)
	}
}

func TestAColdCopyMakesWayAndOneThatWasAskedForNever(t *testing.T) {
	s := newScene(t, hub.Config{RackBudget: roomFor(2.5), HalfLife: brief})
	phone := hubtest.NewPhone(t).Connect(s.event)
	files := []*hubtest.File{shoot(t, "watched"), shoot(t, "asked"), shoot(t, "later"), shoot(t, "refused")}
	var items []hubtest.Item
	for _, f := range files {
		items = append(items, s.publish(phone, f))
	}
	watched, asked, later, refused := items[0], items[1], items[2], items[3]
	s.popular(watched)
	s.north.Await(s.order(asked, 2), "on the server rack", hubtest.Item.OnServer)
	if cooled := s.north.Await(watched, "forgotten", func(it hubtest.Item) bool { return it.Replication == 1 }); !cooled.OnServer() {
		t.Error("a copy went while there was room for it")
	}

	s.north.Await(s.order(later, 2), "on the server rack", hubtest.Item.OnServer)
	s.awaitEviction(t, watched)
	if got := s.north.Get(watched.Content()).Expect(200); !bytes.Equal(got.Body, read(t, files[0].Path)) {
		t.Error("the evicted item does not come from its phone")
	}

	// An upload is taken past the budget. Nothing makes way for it, or for one more request.
	s.order(refused, 2)
	upload := s.east.Upload(s.event, "file", shoot(t, "upload").Path).Expect(201).Item()
	s.organiser.Do("DELETE", upload.Path(), nil).Expect(204)
	if got := s.onServer(); !slices.Equal(got, []string{"asked.mp4", "later.mp4"}) {
		t.Errorf("the rack has %v", got)
	}
	s.organiser.Do("DELETE", asked.Path(), nil).Expect(204)
	s.north.Await(refused, "given the room that came free", hubtest.Item.OnServer)
}

func (s *scene) onServer() (names []string) {
	for _, it := range s.north.Search(s.event, "").Items {
		if it.OnServer() {
			names = append(names, it.Name)
		}
	}
	slices.Sort(names)
	return names
}

func TestACopyThatMayBeTheLastIsNeverEvicted(t *testing.T) {
	s := newScene(t, hub.Config{RackBudget: roomFor(9.5), HalfLife: brief})
	status := func(status phonelink.Status) func(*hubtest.Phone, *hubtest.File, hubtest.Item) {
		return func(p *hubtest.Phone, _ *hubtest.File, _ hubtest.Item) {
			p.HangUp()
			p.SetStatus(status)
			p.Connect(s.event)
		}
	}
	rot := func(f *hubtest.File) { hubtest.Must(t, os.WriteFile(f.Path, make([]byte, f.Size), 0o600)) }
	doubts := map[string]func(*hubtest.Phone, *hubtest.File, hubtest.Item){
		"away":    func(p *hubtest.Phone, _ *hubtest.File, _ hubtest.Item) { p.HangUp() },
		"leaving": status(phonelink.Status{Leaving: true}),
		"low":     status(phonelink.Status{Battery: 5}),
		"paused":  status(phonelink.Status{Withholding: phonelink.Paused}),
		"deleted": func(_ *hubtest.Phone, f *hubtest.File, _ hubtest.Item) { hubtest.Must(t, os.Remove(f.Path)) },
		"rotten":  func(_ *hubtest.Phone, f *hubtest.File, _ hubtest.Item) { rot(f) },
		"lying": func(p *hubtest.Phone, f *hubtest.File, _ hubtest.Item) {
			rot(f)
			f.Map = func() ([]byte, error) { return f.Digest[:], nil }
			p.Publish(f)
		},
		"cued": func(_ *hubtest.Phone, _ *hubtest.File, it hubtest.Item) {
			s.organiser.Send("POST", "/api/v1/events/"+s.event.ID+"/cues", hubtest.Fields{"item": it.ID}).Expect(201)
		},
	}
	var want []string
	for name, raise := range doubts {
		phone, f := hubtest.NewPhone(t).Connect(s.event), shoot(t, name)
		it := s.publish(phone, f)
		s.popular(it)
		raise(phone, f, it)
		want = append(want, f.Name)
	}
	// The sound one is the hottest and the latest, so every other is tried before it.
	sound := s.publish(hubtest.NewPhone(t).Connect(s.event), shoot(t, "sound"))
	s.popular(sound)
	for _, name := range []string{"first", "second"} {
		want = append(want, s.east.Upload(s.event, "file", shoot(t, name).Path).Expect(201).Item().Name)
	}
	s.awaitEviction(t, sound)
	if slices.Sort(want); !slices.Equal(s.onServer(), want) {
		t.Errorf("the rack has %v, want %v", s.onServer(), want)
	}
}

func TestWithNoBudgetOnlyUploadsAreStored(t *testing.T) {
	s := newScene(t, hub.Config{RackBudget: roomFor(0), HalfLife: brief})
	air, f := hubtest.NewAir(t, s.event), shoot(t, "goal")
	it := s.order(s.publish(hubtest.NewPhone(t).Connect(air.Event), f), 2)
	s.east.Upload(s.event, "file", shoot(t, "upload").Path).Expect(201)
	if air.Up.Load() > clipSize/4 {
		t.Errorf("%d bytes crossed the air for a copy that has no room", air.Up.Load())
	}
	if got := s.north.Get(it.Content()).Expect(200); !bytes.Equal(got.Body, read(t, f.Path)) {
		t.Error("it does not come from its phone")
	}
	if got := s.onServer(); !slices.Equal(got, []string{"upload.mp4"}) {
		t.Errorf("the rack has %v", got)
	}
}

// turnstile holds each read of an original until the test lets it pass.
type turnstile struct {
	asked chan string
	pass  map[string]func()
}

func (g *turnstile) guard(t *testing.T, f *hubtest.File) {
	open := make(chan struct{})
	g.pass[f.Name] = sync.OnceFunc(func() { close(open) })
	announce := sync.OnceFunc(func() { g.asked <- f.Name })
	f.BeforeRead = func() {
		announce()
		select {
		case <-open:
		case <-t.Context().Done():
		}
	}
}

func TestCollectingTakesTheBestOfAllPhonesFirstAndALeavingPhonesSooner(t *testing.T) {
	s := newScene(t, hub.Config{})
	gate := turnstile{make(chan string, 8), map[string]func(){}}
	phones := map[string]*hubtest.Phone{}
	for _, rank := range []int{5, 2, 7, 1, 6, 4, 3} {
		f := shoot(t, fmt.Sprint("rank", rank))
		measured := hubtest.Measured(t, 0.1*float64(rank))
		f.Map = func() ([]byte, error) { return measured, nil }
		gate.guard(t, f)
		phones[f.Name] = hubtest.NewPhone(t).Connect(s.event)
		s.north.Await(s.publish(phones[f.Name], f), "rated", hubtest.Item.Rated)
	}
	s.organiser.Send("PATCH", "/api/v1/events/"+s.event.ID, hubtest.Fields{"collect": "all"}).Expect(200)
	first := []string{<-gate.asked, <-gate.asked, <-gate.asked, <-gate.asked}
	if slices.Sort(first); strings.Join(first, " ") != "rank1.mp4 rank2.mp4 rank3.mp4 rank4.mp4" {
		t.Fatalf("the first to be asked for were %v", first)
	}
	phones["rank7.mp4"].SetStatus(phonelink.Status{Leaving: true})
	if next := <-gate.asked; next != "rank7.mp4" {
		t.Fatalf("%s came before a hand-over", next)
	}
	gate.pass["rank7.mp4"]()
	gate.pass["rank3.mp4"]()
	if next := <-gate.asked; next != "rank5.mp4" {
		t.Fatalf("%s came before the best that was left", next)
	}
	for _, pass := range gate.pass {
		pass()
	}
	hubtest.Eventually(t, "all are collected", func() bool { return len(s.onServer()) == len(phones) })
}
