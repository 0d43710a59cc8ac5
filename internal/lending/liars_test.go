package lending_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sealed"
)

func stall(ctx context.Context, _ func() error) error {
	<-ctx.Done()
	return ctx.Err()
}

func refuse(context.Context, func() error) error { return media.Errorf(media.ErrFull, "no room") }

func pretend(context.Context, func() error) error { return nil }

// Each lender takes one copy honestly, and misbehaves with the next.
func TestALenderThatMisbehavesLosesItsCopiesToAnother(t *testing.T) {
	for name, misbehave := range map[string]func(*lender){
		"it claims room that it refuses":  func(l *lender) { l.keep.Store(new(conduct(refuse))) },
		"it takes a copy and keeps none":  func(l *lender) { l.keep.Store(new(conduct(pretend))) },
		"it stalls on taking a copy":      func(l *lender) { l.keep.Store(new(conduct(stall))) },
		"it stalls on giving a copy back": func(l *lender) { l.send.Store(new(conduct(stall))) },
	} {
		t.Run(name, func(t *testing.T) {
			v := phonesOnly(t, lending.Settings{Patience: time.Second})
			bad := v.lender(1, plenty).join(v)
			first := v.shoot("first.jpg", 100, 2)
			v.awaitCopies(first, 0, 1)
			misbehave(bad)
			second := v.shoot("second.jpg", 100, 2)
			v.awaitCopies(first, 0)
			bad.awaitFiles(t, 0)

			v.lender(2, plenty).join(v)
			v.awaitCopies(first, 0, 2)
			v.awaitCopies(second, 0, 2)
			if _, doubts := v.phone.Heard(); doubts > 0 {
				t.Error("the owner's phone was blamed")
			}
		})
	}
}

func TestALenderThatKeepsChangingItsStoryAboutRoomIsPassedOver(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	bad := v.lender(1, plenty)
	asked := make(chan struct{})
	once := sync.OnceFunc(func() { close(asked) })
	bad.keep.Store(new(conduct(func(ctx context.Context, _ func() error) error {
		defer once()
		bad.SetStatus(phonelink.Status{AccessPoint: accessPoint(1), Signal: -30, Room: plenty + rand.Int64N(plenty)})
		return refuse(ctx, nil)
	})))
	bad.join(v)
	c := v.shoot("goal.jpg", 100, 2)
	<-asked
	weak := v.lender(2, plenty)
	weak.Status.Signal = -85
	weak.join(v)
	v.awaitCopies(c, 0, 2)
}

func TestAStalledLenderHoldsUpNoOther(t *testing.T) {
	v := phonesOnly(t, lending.Settings{Patience: time.Hour})
	bad := v.lender(1, plenty)
	bad.keep.Store(new(conduct(stall)))
	bad.join(v)
	v.lender(2, plenty).join(v)
	for _, name := range []string{"1.jpg", "2.jpg", "3.jpg", "4.jpg", "5.jpg", "6.jpg"} {
		v.awaitCopies(v.shoot(name, 100, 3), 0, 2)
	}
}

// spoil flips a bit in one piece of each of a lender's copies.
func spoil(t *testing.T, l *lender, piece int) {
	for _, path := range l.LentFiles() {
		held, err := os.ReadFile(path)
		hubtest.Must(t, err)
		held[piece*sealed.PieceSize+1000] ^= 1
		hubtest.Must(t, os.WriteFile(path, held, 0o600))
	}
}

func TestAViewerIsServedFromAnotherLenderWhenOneFails(t *testing.T) {
	for name, c := range map[string]struct {
		misbehave func(*testing.T, *lender)
		loses     bool
	}{
		"wrong hashes": {func(t *testing.T, l *lender) { spoil(t, l, 0) }, true},
		"wrong bytes":  {func(t *testing.T, l *lender) { spoil(t, l, 20) }, true},
		"no file":      {func(t *testing.T, l *lender) { hubtest.Must(t, os.Remove(l.LentFiles()[0])) }, true},
		"a stall":      {func(_ *testing.T, l *lender) { l.send.Store(new(conduct(stall))) }, true},
		"a hang-up": {func(_ *testing.T, l *lender) {
			l.send.Store(new(conduct(func(ctx context.Context, _ func() error) error {
				go l.HangUp()
				return stall(ctx, nil)
			})))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			v := phonesOnly(t, lending.Settings{})
			bad, good := v.lender(1, plenty), v.lender(2, plenty)
			bad.Status.Signal, good.Status.Signal = -40, -60 // so the bad one is asked first
			bad.join(v)
			good.join(v)
			goal := v.shoot("goal.jpg", 600_000, 3)
			v.awaitCopies(goal, 0, 1, 2)
			v.owner.Await(goal.Item, "rated, which reads it", hubtest.Item.Rated)
			// No map may bring it into the cache, and no spot check make the bad one look busy.
			v.restart(func() {
				if v.config.SummarizeEvery = time.Hour; name == "a stall" {
					v.config.Lending.Patience = time.Second
				}
			})
			checked := make(chan struct{})
			bad.send.Store(new(conduct(func(_ context.Context, honestly func() error) error {
				bad.send.Store(nil)
				defer close(checked)
				return honestly()
			})))
			bad.join(v)
			<-checked
			good.join(v)
			v.awaitCopies(goal, away, 1, 2)
			c.misbehave(t, bad)

			v.expectReadable(goal)
			if c.loses {
				v.awaitCopies(goal, away, 2)
				bad.awaitFiles(t, 0)
			} else {
				v.awaitCopies(goal, away, away, 2)
			}
		})
	}
}

func TestWrongBytesReachNoViewerAndCostTheOwnerNothing(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	bad := v.lender(1, plenty).join(v)
	goal := v.shoot("goal.jpg", 100, 2)
	v.awaitCopies(goal, 0, 1)
	v.restart(func() { spoil(t, bad, 1) })
	bad.join(v)
	hubtest.Eventually(t, "the bad copy is found out", func() bool {
		v.organiser.Get(goal.Content()).Problem(http.StatusServiceUnavailable)
		return len(bad.LentFiles()) == 0
	})
	v.phone.Connect(v.event)
	v.awaitCopies(goal, 0)
	v.expectReadable(goal)
	if _, doubts := v.phone.Heard(); doubts > 0 {
		t.Error("the owner's phone was blamed")
	}
}

func TestABarredLenderKeepsTheOnlyCopyAtHandUntilItIsMoved(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	bad := v.lender(1, plenty).join(v)
	spoilt := v.shoot("spoilt.jpg", 100, 2)
	v.awaitCopies(spoilt, 0, 1)
	spoil(t, bad, 1)
	sound := v.shoot("sound.jpg", 100, 2)
	v.awaitCopies(sound, 0, 1)
	v.restart(func() {})
	bad.join(v)
	hubtest.Eventually(t, "the bad copy is found out", func() bool {
		v.organiser.Get(spoilt.Content()).Problem(http.StatusServiceUnavailable)
		return len(bad.LentFiles()) < 2
	})
	v.awaitCopies(sound, away, 1)
	v.lender(2, plenty).join(v)
	v.awaitCopies(sound, away, 2)
	bad.awaitFiles(t, 0)
	v.expectReadable(sound)
}

func TestAnOwnersPhoneThatStallsKeepsNoRoomFromOthers(t *testing.T) {
	v := phonesOnly(t, lending.Settings{Patience: time.Second})
	asked := make(chan struct{})
	stuck := hubtest.ReadFile(t, mediatest.Photo{Name: "stuck.jpg", Width: 32, Height: 32}.Write(t))
	stuck.BeforeRead = sync.OnceFunc(func() {
		close(asked)
		<-t.Context().Done()
	})
	staller := hubtest.NewPhone(t)
	guest := v.signUp(staller)
	staller.Publish(stuck)
	v.lender(1, sealed.Size(stuck.Size)).join(v)
	guest.Send(http.MethodPatch, guest.Find(v.event, stuck.Name).Path(), hubtest.Fields{"replication": 2}).Expect(http.StatusOK)
	<-asked
	v.awaitCopies(v.shoot("goal.jpg", 100, 2), 0, 1)
}
