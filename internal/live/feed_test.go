package live

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// scene is a running feed on a real catalog, inside a synctest bubble. Its event
// has the guests "owner" and "other", each with their name as their credential.
type scene struct {
	*testing.T
	catalog *catalog.Catalog
	feed    *Feed
}

func play(t *testing.T, event media.Event, act func(scene)) {
	synctest.Test(t, func(t *testing.T) {
		c, err := catalog.Open(t.Context(), filepath.Join(t.TempDir(), "catalog.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			synctest.Wait()
			_ = c.Close()
		})
		s := scene{t, c, New(c)}
		event.ID = match
		s.write(func(tx *catalog.Tx) error { return tx.SaveEvent(t.Context(), event) })
		for _, id := range []media.GuestID{"owner", "other"} {
			key := access.KeyOf(string(id))
			s.write(func(tx *catalog.Tx) error { return tx.AddGuest(t.Context(), media.Guest{ID: id, Event: match}, key[:]) })
		}
		go s.feed.Run(t.Context())
		act(s)
	})
}

func (s scene) write(write func(*catalog.Tx) error) {
	s.Helper()
	if err := s.catalog.Write(s.Context(), write); err != nil {
		s.Fatal(err)
	}
}

func (s scene) save(it *media.Item) {
	s.Helper()
	s.write(func(tx *catalog.Tx) error { return tx.Save(s.Context(), it) })
}

func newItem(review media.Review) *media.Item {
	return &media.Item{ID: "x", State: media.Live, Audience: media.Audience{Event: match, Owner: "owner", Visibility: media.VisibleToEvent, Review: review}}
}

type ear struct {
	*testing.T
	messages chan Message
	ended    chan error
}

// listen returns a listener that has had its first message.
func (s scene) listen(credential string) ear {
	s.Helper()
	e, key := ear{s.T, make(chan Message, 10), make(chan error, 1)}, access.KeyOf(credential)
	gate := access.NewGate(s.catalog, "", "", 0)
	go func() {
		e.ended <- s.feed.Listen(s.Context(), Listener{
			Event: match, Key: key,
			Identify: func(ctx context.Context) (access.Caller, error) { return gate.Recall(ctx, key) },
			Send:     func(_ context.Context, m Message) error { e.messages <- m; return nil },
		})
	}()
	e.hears(Message{Type: "stale"})
	return e
}

// hears checks the next message. The zero Message stands for silence.
func (e ear) hears(want Message) {
	e.Helper()
	var got Message
	select {
	case got = <-e.messages:
	case <-time.After(2 * time.Second):
	}
	if !reflect.DeepEqual(got, want) {
		e.Fatalf("heard %+v, want %+v", got, want)
	}
}

var (
	x                          = []media.ItemID{"x"}
	xAdded, xChanged, xRemoved = Message{Type: "items", Added: x}, Message{Type: "items", Changed: x}, Message{Type: "items", Removed: x}
	silence                    Message
)

func TestEachHearsOfAnItemOnlyWhileTheyMaySeeIt(t *testing.T) {
	play(t, media.Event{}, func(s scene) {
		owner, other, it := s.listen("owner"), s.listen("other"), newItem(media.Pending)
		for _, step := range []struct {
			change       func()
			owner, other Message
		}{
			{func() { s.save(it) }, xAdded, silence}, // twice in one batch
			{func() { it.Review = media.Approved }, xChanged, xAdded},
			{func() { it.Caption = "Goal" }, xChanged, xChanged},
			{func() { it.Visibility = media.Private }, xChanged, xRemoved},
			{func() { it.Caption = "Secret" }, xChanged, silence},
			{func() { it.Visibility, it.Named = media.VisibleToNamed, "other" }, xChanged, xAdded},
			{func() { it.Visibility, it.Review = media.VisibleToEvent, media.Hidden }, xChanged, xRemoved},
			{it.Delete, xRemoved, silence}, // although deleting forgets that it was hidden
		} {
			step.change()
			s.save(it)
			owner.hears(step.owner)
			other.hears(step.other)
		}
	})
}

func TestARevealAndABlockAreNoticed(t *testing.T) {
	play(t, media.Event{UploadOnly: true}, func(s scene) {
		other, it := s.listen("other"), newItem("")
		s.save(it)
		other.hears(silence)
		s.write(func(tx *catalog.Tx) error { return tx.SaveEvent(s.Context(), media.Event{ID: match}) })
		other.hears(Message{Type: "stale"})

		s.write(func(tx *catalog.Tx) error {
			return tx.SaveGuest(s.Context(), media.Guest{ID: "other", Event: match, Role: media.Blocked})
		})
		s.save(it)
		other.hears(Message{Type: "gone"})
		if err := <-other.ended; err != nil {
			s.Error(err)
		}
	})
}

func TestACallReachesLatecomersUntilItEnds(t *testing.T) {
	play(t, media.Event{}, func(s scene) {
		early, call := s.listen("owner"), Call{Text: "The goal", At: time.Now(), Until: time.Now().Add(time.Second)}
		s.feed.Call(match, call)
		told := Message{Type: "call", Call: &CallNotice{Text: "The goal", At: call.At, Seconds: 1}}
		early.hears(told)
		s.listen("other").hears(told)
		early.hears(silence)
		s.listen("other").hears(silence)
	})
}

func TestOneSeatTooManyDisplacesTheOldest(t *testing.T) {
	play(t, media.Event{}, func(s scene) {
		bystander, oldest := s.listen("owner"), s.listen("other")
		for range maxSeats {
			s.listen("other")
		}
		if err := <-oldest.ended; !errors.Is(err, context.Canceled) {
			s.Errorf("the oldest ended with %v", err)
		}
		s.save(newItem(""))
		if bystander.hears(xAdded); s.feed.audience() != maxSeats+1 {
			s.Errorf("%d are listening", s.feed.audience())
		}
	})
}
