package lending_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/backup"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sealed"
)

func TestCopiesGoOutTogetherFromOneUploadAndOutliveTheirOwnersPhoneAndTheHub(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	v.phone.HangUp()
	air := hubtest.NewAir(t, v.event)
	v.phone.Connect(air.Event)
	// Neither takes a byte until both have been offered some.
	var offered sync.WaitGroup
	offered.Add(2)
	var lenders []*lender
	for at := 1; at <= 2; at++ {
		l, once := v.lender(at, plenty), sync.OnceFunc(offered.Done)
		l.keep.Store(new(conduct(func(_ context.Context, honestly func() error) error {
			once()
			offered.Wait()
			return honestly()
		})))
		lenders = append(lenders, l.join(v))
	}
	c := v.shoot("goal.jpg", 1_200_000, 3)
	v.awaitCopies(c, 0, 1, 2)
	if up := air.Up.Load(); up > c.Size*11/10 {
		t.Errorf("the owner's phone sent %d bytes for an original of %d", up, c.Size)
	}
	for _, l := range lenders {
		held, err := os.ReadFile(l.LentFiles()[0])
		hubtest.Must(t, err)
		if held = append(held, l.LentFiles()[0]...); bytes.Contains(held, c.data[500_000:][:16]) || bytes.Contains(held, []byte(c.ID)) {
			t.Error("a lender can read its copy, or tell which it is")
		}
	}
	if racks := v.organiser.Join(v.event, "East").Get(c.Path()).Item().Racks(); racks != "/phone-rack/020000000000 /phone-rack /phone-rack" {
		t.Errorf("another guest is told %s", racks)
	}

	v.restart(func() {
		restored := filepath.Join(t.TempDir(), "restored")
		_, err := hub.Restore(t.Context(), hub.RestoreOptions{Data: restored, From: filepath.Join(v.config.Data, "rack")}, func(backup.Update) {})
		hubtest.Must(t, err)
		v.config.Data = restored
	})
	if v.organiser.Get(c.Path()).Item().Available {
		t.Error("it is available with no phone here")
	}
	lenders[1].join(v)
	v.organiser.Await(c.Item, "available", func(it hubtest.Item) bool { return it.Available })
	if part := v.organiser.Get(c.Content(), "Range", "bytes=1000000-1000099").Expect(http.StatusPartialContent); !bytes.Equal(part.Body, c.data[1_000_000:][:100]) {
		t.Error("a range came back changed")
	}
	v.expectReadable(c)
	v.owner.Await(c.Item, "rated from the lent copy", hubtest.Item.Rated)
}

func TestPhonesGetCopiesOnlyIfTheRackIsFullOrTheHubSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		config hub.Config
		want   []int
	}{
		"room on the rack": {hub.Config{}, []int{0, server}},
		"phone copies":     {hub.Config{Lending: lending.Settings{Always: true}}, []int{0, server, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			c.config.RackBudget = new(int64(150_000))
			v := newVenue(t, c.config)
			v.lender(1, plenty).join(v)
			first := v.shoot("first.jpg", 100_000, 3)
			v.awaitCopies(first, c.want...)
			v.awaitCopies(v.shoot("second.jpg", 100_000, 2), 0, 1)
			v.awaitCopies(first, c.want...)
		})
	}
}

func TestOnlyFitLendersAreChosenAndTheyTakeTurns(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	passedOver := []*lender{v.lender(0, plenty), v.lender(3, 1000), v.lender(4, 0), v.lender(5, plenty), v.lender(6, plenty), v.lender(7, plenty)}
	passedOver[3].Status.Battery, passedOver[4].Status.Signal, passedOver[5].Status.Withholding = 25, -85, phonelink.Paused
	for _, l := range passedOver {
		l.join(v)
	}
	fit := []*lender{v.lender(1, plenty).join(v), v.lender(2, plenty).join(v)}
	// Both are known to lend once each has had a copy.
	warmUp := v.shoot("warm-up.jpg", 100, 5)
	v.awaitCopies(warmUp, 0, 0, 1, 2, 6)
	v.ask(warmUp, 1)
	for _, l := range append(fit, passedOver...) {
		l.awaitFiles(t, 0)
	}
	for i := range 4 {
		v.organiser.Await(v.shoot(fmt.Sprint(i, ".jpg"), 100, 2).Item, "lent", func(it hubtest.Item) bool { return len(it.Copies) == 2 })
	}
	for i, l := range append(fit, passedOver...) {
		if want := map[bool]int{true: 2}[i < len(fit)]; len(l.LentFiles()) != want {
			t.Errorf("the lender at %s has %d copies, want %d", l.Status.AccessPoint, len(l.LentFiles()), want)
		}
	}
}

func TestASendCarriesOnWhereItWasCutOff(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	l, stuck := v.lender(1, plenty), make(chan struct{})
	var parts atomic.Int64
	l.keep.Store(new(conduct(func(ctx context.Context, honestly func() error) error {
		if parts.Add(1) != 4 {
			return honestly()
		}
		close(stuck)
		return stall(ctx, nil)
	})))
	l.join(v)
	c := v.shoot("goal.jpg", 2_000_000, 2)
	<-stuck
	v.restart(func() {})
	v.phone.Connect(v.event)
	l.join(v)
	v.awaitCopies(c, 0, 1)
	if again := l.kept.Load() - sealed.Size(c.Size); again > 32*sealed.PieceSize {
		t.Errorf("%d bytes were sent twice", again)
	}
	v.restart(func() {})
	l.join(v)
	v.awaitCopies(c, away, 1)
	v.expectReadable(c)
}

func TestAWholeCopyThatWasNeverRecordedIsTakenIntoUseWithoutItsOwner(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	l, checking := v.lender(1, plenty), make(chan struct{})
	l.send.Store(new(conduct(func(ctx context.Context, _ func() error) error {
		l.send.Store(nil)
		close(checking)
		return stall(ctx, nil)
	})))
	l.join(v)
	c := v.shoot("goal.jpg", 100, 2)
	<-checking
	v.restart(func() {})
	l.join(v)
	v.awaitCopies(c, away, 1)
	v.expectReadable(c)
}

func TestAnAbsentLendersCopyIsReplacedAndThenErased(t *testing.T) {
	v := phonesOnly(t, lending.Settings{Grace: 50 * time.Millisecond})
	first := v.lender(1, plenty).join(v)
	c := v.shoot("goal.jpg", 100, 2)
	v.awaitCopies(c, 0, 1)
	second := v.lender(2, plenty).join(v)
	first.HangUp()
	v.awaitCopies(c, 0, 2)
	first.join(v).awaitFiles(t, 0)

	// With the owner's phone gone too, one lender's copy makes the next.
	v.restart(func() {})
	first.join(v)
	second.join(v)
	v.awaitCopies(c, away, 1, 2)
}

func TestWithinTheGraceNothingMovesButWhatIsLeaving(t *testing.T) {
	v := phonesOnly(t, lending.Settings{Grace: time.Hour})
	absent := v.lender(1, plenty).join(v)
	kept := v.shoot("kept.jpg", 100, 2)
	v.awaitCopies(kept, 0, 1)
	absent.HangUp()
	leaver := v.lender(2, plenty).join(v)
	moved := v.shoot("moved.jpg", 100, 2)
	v.awaitCopies(moved, 0, 2)
	v.lender(3, plenty).join(v)
	leaver.SetStatus(phonelink.Status{AccessPoint: accessPoint(2), Leaving: true})
	v.awaitCopies(moved, 0, 3)
	leaver.awaitFiles(t, 0)
	v.awaitCopies(kept, 0, away)
}

func TestALenderThatReturnsIsSquaredWithTheCatalog(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	l := v.lender(1, plenty).join(v)
	var clips []clip
	for i := range 3 {
		clips = append(clips, v.shoot(fmt.Sprint(i, ".jpg"), 100, 2))
		v.awaitCopies(clips[i], 0, 1)
	}
	// It lowers its quota to two copies.
	l.HangUp()
	l.lend(2*sealed.Size(clips[0].Size)).join(v).awaitFiles(t, 2)
	copies := 0
	for _, c := range clips {
		copies += len(v.owner.Get(c.Path()).Item().Copies)
	}
	if copies != 5 {
		t.Errorf("there are %d copies, want 5", copies)
	}
	// It loses them, and lends no more.
	l.HangUp()
	hubtest.Must(t, os.RemoveAll(filepath.Dir(l.LentFiles()[0])))
	l.lend(0).join(v)
	for _, c := range clips {
		v.awaitCopies(c, 0)
	}
}

func TestCopiesAreErasedWithTheirItem(t *testing.T) {
	for name, end := range map[string]func(*venue, clip){
		"deleted": func(v *venue, c clip) { v.owner.Do(http.MethodDelete, c.Path(), nil).Expect(http.StatusNoContent) },
		"withdrawn": func(v *venue, c clip) {
			c.file.Gone, c.file.Withdrawn = true, true
			v.phone.Publish(c.file)
		},
		"its owner leaves": func(v *venue, _ clip) {
			v.owner.Do(http.MethodDelete, "/api/v1/events/"+v.event.ID+"/me", nil).Expect(http.StatusNoContent)
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := phonesOnly(t, lending.Settings{})
			here, absent := v.lender(1, plenty).join(v), v.lender(2, plenty).join(v)
			c := v.shoot("goal.jpg", 100, 3)
			v.awaitCopies(c, 0, 1, 2)
			absent.HangUp()
			end(v, c)
			v.organiser.AwaitGone(c.Item)
			here.awaitFiles(t, 0)
			absent.join(v).awaitFiles(t, 0)
		})
	}
}

func TestAnItemOutlivesItsOwnersFileAndALendersGuest(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	leaver := v.signUp(v.lender(1, plenty).Phone)
	v.lender(2, plenty).join(v)
	c := v.shoot("goal.jpg", 100, 3)
	v.awaitCopies(c, 0, 1, 2)
	c.file.Gone = true
	v.phone.Publish(c.file)
	leaver.Do(http.MethodDelete, "/api/v1/events/"+v.event.ID+"/me", nil).Expect(http.StatusNoContent)
	v.awaitCopies(c, 2)
	v.expectReadable(c)
}
