package similar

import (
	"fmt"
	"image"
	"slices"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/mediatest"
)

const match media.EventID = "match"

var kickOff = time.Date(2026, 5, 30, 19, 0, 0, 0, time.UTC)

func guest(id media.GuestID) access.Caller {
	return access.Caller{Guests: []media.Guest{{ID: id, Event: match}}}
}

func photo(number int64, owner media.GuestID) media.Item {
	it := media.Item{ID: media.ItemID(fmt.Sprintf("%016d", number)), Number: number, State: media.Live}
	it.Audience = media.Audience{Event: match, Owner: owner, Visibility: media.VisibleToEvent}
	it.Kind, it.Start, it.TimeSource = media.Photo, kickOff, media.TimeTag
	return it
}

func (s *Store) add(it media.Item, looks ...look.Look) {
	var encoded []byte
	for _, l := range looks {
		encoded = append(encoded, l.Bytes()...)
	}
	s.Put([]media.Item{it}, map[media.ItemID][]byte{it.ID: encoded})
}

// view returns the look of a scene from a camera that has panned so many pixels.
func view(seed uint64, pan int) look.Look {
	return look.OfPicture(mediatest.Scene(seed, 240, 120).SubImage(image.Rect(pan, 0, pan+160, 120)))
}

func TestWhatTheCallerMayNotSeeTakesNoPlace(t *testing.T) {
	var s Store
	same := view(1, 0)
	for n := range int64(3 * pictureCandidates) {
		it := photo(10+n, "ben")
		switch n % 3 {
		case 0:
			it.Visibility = media.Private
		case 1:
			it.Review = media.Pending
		case 2:
			it.Event = "concert"
		}
		s.add(it, same)
	}
	example, near, other := photo(1, "ana"), photo(2, "ben"), photo(3, "ben")
	s.add(example, same)
	s.add(other, view(2, 0))
	s.add(near, view(1, 6))
	expect := func(caller access.Caller, want ...Match) {
		t.Helper()
		if got := s.LookingLike(caller, Query{Event: match, Except: example.ID, Limit: 2}, same); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	expect(guest("ana"), Match{near.ID, Close}, Match{other.ID, Weak})
	expect(access.Caller{})
	expect(access.Caller{Guests: []media.Guest{{ID: "ana", Event: match, Sealed: true}}})

	near.Visibility = media.Private
	s.add(near, view(1, 6))
	expect(guest("ana"), Match{other.ID, Weak})
	other.Delete()
	s.Put([]media.Item{other}, nil)
	expect(guest("ana"))
}

func TestWhatStacks(t *testing.T) {
	later := func(d time.Duration) func(*media.Item) { return func(it *media.Item) { it.Start = it.Start.Add(d) } }
	asIs, same, panned := later(0), view(1, 0), view(1, 6)
	undated := func(it *media.Item) { it.Start, it.TimeSource = kickOff.Add(time.Hour), media.TimeUpload }
	for _, c := range []struct {
		name   string
		kind   media.Kind
		look   look.Look
		change func(*media.Item)
		want   bool
	}{
		{"the next shot of a burst", media.Photo, panned, later(time.Second), true},
		{"a copy of a photo that has lost its time", media.Photo, same, undated, true},
		{"the same view a minute later", media.Photo, panned, later(time.Minute), false},
		{"another view at the same time", media.Photo, view(2, 0), asIs, false},
		{"another guest's copy", media.Photo, same, func(it *media.Item) { it.Owner = "ben" }, false},
		{"a private copy", media.Photo, same, func(it *media.Item) { it.Visibility = media.Private }, false},
		{"a clip that begins with the photo", media.Photo, same, func(it *media.Item) { it.Kind = media.Video }, false},
		{"a copy of a clip", media.Video, same, asIs, true},
		{"a copy of a clip that has lost its time", media.Video, same, undated, true},
		{"the next clip from that seat", media.Video, same, later(5 * time.Second), false},
		{"a clip of another length", media.Video, same, func(it *media.Item) { it.Duration += time.Second }, false},
	} {
		var s Store
		first, second := photo(1, "ana"), photo(2, "ana")
		first.Kind, second.Kind = c.kind, c.kind
		c.change(&second)
		s.add(first, same)
		s.add(second, c.look)
		if got := s.Stack(1); slices.Equal(got, []int64{1, 2}) != c.want || !slices.Equal(got, s.Stack(2)) {
			t.Errorf("%s: stacks are %v and %v", c.name, got, s.Stack(2))
		}
	}
}

func TestStacksFollowChanges(t *testing.T) {
	var s Store
	same := view(1, 0)
	for n := range int64(MaxStack + 2) {
		s.add(photo(n+1, "ana"), same)
		s.Stack(n + 1)
	}
	if full, rest := s.Stack(1), s.Stack(MaxStack+1); len(full) != MaxStack || len(rest) != 2 {
		t.Errorf("stacks of %d and %d", len(full), len(rest))
	}
	first := photo(1, "ana")
	first.Review = media.Hidden
	s.add(first, same)
	if rest := s.Stack(2); s.Stack(1) != nil || len(rest) != MaxStack || slices.Contains(rest, 1) {
		t.Errorf("with its first hidden, a stack is %v, and the first's is %v", rest, s.Stack(1))
	}
}

func TestAClipIsFoundOnceByAnyOfItsLooks(t *testing.T) {
	var s Store
	clip, other := photo(1, "ana"), photo(2, "ana")
	clip.Kind, other.Kind = media.Video, media.Video
	s.add(clip, view(1, 0), view(2, 0), view(2, 6))
	s.add(other, view(2, 40))
	expect := func(want ...media.ItemID) {
		t.Helper()
		got := s.LookingLike(guest("ben"), Query{Event: match, Limit: 5}, view(2, 0))
		if !slices.EqualFunc(got, want, func(m Match, id media.ItemID) bool { return m.ID == id }) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	expect(clip.ID, other.ID)
	if s.add(other, view(2, 0)); s.Stack(2) != nil {
		t.Error("a clip stacks with the middle of another")
	}
	clip.Visibility = media.Private
	s.add(clip, view(1, 0), view(2, 0), view(2, 6))
	expect(other.ID)
}

func TestPreparedStacksSpareASearchTheWork(t *testing.T) {
	var s Store
	var all sync.WaitGroup
	const count = 150
	same := view(1, 0)
	for n := range int64(count) {
		s.add(photo(n+1, "ana"), same)
		all.Go(func() { s.Prepare(t.Context()) })
		all.Go(func() { s.Stack(n + 1) })
	}
	all.Wait()
	gone := photo(1, "ana")
	gone.Delete()
	s.Put([]media.Item{gone}, nil)
	if s.Prepare(t.Context()); s.homeOf(2).stacks.done != count-1 || len(s.Stack(2)) != MaxStack {
		t.Errorf("%d are placed, and the first stack is %v", s.homeOf(2).stacks.done, s.Stack(2))
	}
}

func TestASlowPanIsNotOneStack(t *testing.T) {
	var s Store
	for n := range int64(20) {
		s.add(photo(n+1, "ana"), view(1, 4*int(n)))
	}
	if first := s.Stack(1); !slices.Contains(first, 2) || slices.Contains(first, 20) {
		t.Errorf("the first stack is %v", first)
	}
}
