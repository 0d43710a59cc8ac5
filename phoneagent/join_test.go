package phoneagent_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

func TestNothingIsSharedUntilTheOwnerAgrees(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.film("goal.mp4", during())
	p.Yes = false
	for _, answer := range []string{"", "\n", "n\n", "yesterday\n"} {
		p.In = strings.NewReader(answer)
		expectKind(t, phoneagent.Join(t.Context(), p.Options), phoneagent.ErrDeclined)
	}
	p.hear("To share now: 1 file\n  goal.mp4\n")
	if len(h.hellos) > 0 {
		t.Fatal("the phone joined")
	}

	p.In = strings.NewReader("y\n")
	p.start()
	h.published("goal.mp4")
	p.stop()

	p.start() // with no more input
	h.call(2)
	p.stop()

	wider := p.Options
	wider.Hours = 13
	expectKind(t, phoneagent.Join(t.Context(), wider), phoneagent.ErrDeclined)
	wider = p.Options
	wider.Dir = t.TempDir()
	expectKind(t, phoneagent.Join(t.Context(), wider), phoneagent.ErrDeclined)
}

func TestLongEventOffersMoreHours(t *testing.T) {
	t.Parallel()
	for answers, shared := range map[string][]string{"y\n": {"today.mp4"}, "y\ny\n": {"today.mp4", "yesterday.mp4"}} {
		h := newHub(t, func(e *media.Event) { e.Start = ago(30 * time.Hour) })
		p := newPhone(t, h)
		p.film("yesterday.mp4", mediatest.Clip{Start: ago(25 * time.Hour)})
		p.Yes, p.In = false, strings.NewReader(answers)
		p.start()
		p.share("today.mp4")
		h.published(shared[len(shared)-1])
		h.expectNames(shared...)
	}
}

func TestAfterTheHoursItOnlyServes(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.start()
	e := p.share("goal.mp4")
	p.stop()
	l, err := ledger.Open(t.Context(), ledger.DirOf(p.State, p.Hub.Key, h.event.ID))
	check(t, err)
	check(t, l.Amend(func(m *ledger.Membership) { m.Rules.Joined = ago(12*time.Hour + time.Minute) }))
	check(t, l.Close())

	p.film("late.mp4", during())
	p.start()
	p.hear("The agreed hours are over")
	p.status("late.mp4", heldFor(rules.Ended))
	client, _ := h.call(2)
	_, err = pull(t, client, e)
	check(t, err)
}

func TestAskEachTime(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	p.Ask, p.In = true, in
	p.start()
	for _, file := range []struct{ name, answer string }{{"no.mp4", "n\n"}, {"yes.mp4", "y\n"}} {
		p.film(file.name, during())
		p.hear("Share " + file.name)
		_, err := io.WriteString(keyboard, file.answer)
		check(t, err)
	}
	h.published("yes.mp4")
	p.stop()

	p.In = strings.NewReader("")
	p.film("unanswered.mp4", during())
	p.start()
	p.hear("Input has ended")
	p.status("no.mp4", heldFor(rules.Declined))
	p.status("unanswered.mp4", heldFor(rules.Unanswered))
	h.expectNames("yes.mp4")
}

func TestPublishSharesChosenFiles(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p, other := newPhone(t, h), newPhone(t, h)
	old := mediatest.Clip{Start: ago(1000 * time.Hour)}
	p.film("Screenshots/old.mp4", old)
	other.film("outside.mp4", old)
	other.film("queued.mp4", old)
	other.save("empty.mp4", nil)
	p.start()
	h.call(1)

	err := phoneagent.Publish(t.Context(), phoneagent.Where{State: p.State}, []string{other.path("empty.mp4"), p.path("Screenshots/old.mp4"), other.path("outside.mp4")}, other)
	if err == nil || !strings.Contains(err.Error(), "empty.mp4: ") || strings.Count(other.said(), "Shared ") != 2 {
		t.Errorf("publish said %q and failed with %v", other.said(), err)
	}
	h.published("old.mp4")
	e := h.published("outside.mp4")
	p.stop()

	check(t, phoneagent.Publish(t.Context(), phoneagent.Where{State: p.State}, []string{other.path("queued.mp4")}, other))
	other.hear("queued.mp4 will be shared")
	p.start()
	h.published("queued.mp4")
	client, _ := h.call(2)
	_, err = pull(t, client, e)
	check(t, err)

	other.film("outside.mp4", during()) // not what was chosen
	h.next(e)
	h.expectNames("old.mp4", "outside.mp4", "queued.mp4", "")
}

func TestWrongKeyOrCodeIsFatal(t *testing.T) {
	t.Parallel()
	p := newPhone(t, newHub(t))
	wrongKey, wrongCode := p.Options, p.Options
	wrongKey.Hub.Key, wrongCode.Hub.Code = newHub(t).identity.Fingerprint, "WRONG"
	expectKind(t, phoneagent.Join(t.Context(), wrongKey), phonelink.ErrWrongHub)
	expectKind(t, phoneagent.Join(t.Context(), wrongCode), media.ErrNotFound)
}

func TestOneAgentForAnEventFollowsItsHub(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	refuse := func(o phoneagent.Options, want string) {
		t.Helper()
		if err := phoneagent.Join(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
	p.start()
	h.call(1)
	refuse(p.Options, "already running")
	p.stop()

	h.listen("127.0.0.1:0")
	p.Hub = h.url()
	p.start()
	h.call(2)
}

func TestWaitsForTheHub(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	address := h.server.Listener.Addr().String()
	h.server.Close()
	p.start()
	p.hear("Cannot reach the hub")
	h.listen(address)
	client, _ := h.call(1)

	check(t, client.Close())
	h.call(2)

	p.stop()
	h.server.Close()
	p.film("offline.mp4", during())
	p.start()
	p.hear("Shared offline.mp4")
	h.listen(address)
	h.published("offline.mp4")
}
