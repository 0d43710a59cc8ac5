package phoneagent_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent"
	"hyraxtube/phoneagent/rules"
)

func isShared(f phoneagent.FileStatus) bool { return f.State == phoneagent.Shared }

func TestRenameKeepsTheItem(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]struct{ from, to, file string }{
		"a file":                {"a/goal.mp4", "a/winner.mp4", "a/winner.mp4"},
		"a folder":              {"a", "b", "b/goal.mp4"},
		"to a name held back":   {"a/goal.mp4", "screenshot.mp4", "screenshot.mp4"},
		"to a folder held back": {"a", "Telegram", "Telegram/goal.mp4"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			p := newPhone(t, h)
			p.start()
			e := p.share("a/goal.mp4")
			check(t, os.Rename(p.path(move.from), p.path(move.to)))
			p.status(move.file, isShared)
			client, _ := h.call(1)
			_, err := pull(t, client, e)
			check(t, err)
			if slices.ContainsFunc(h.feed(), func(e phonelink.Entry) bool { return e.Gone }) {
				t.Errorf("feed = %+v", h.feed())
			}
			if strings.Contains(p.said(), "Held back") {
				t.Error("a shared file was said to be held back")
			}
			check(t, os.Remove(p.path(move.file)))
			h.await("the item to go", func(n phonelink.Entry) bool { return n.Gone && n.Digest == e.Digest })
		})
	}
}

func TestOnlyWhatIsHeldBackIsSaidToBe(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.start()
	e := p.share("a/goal.mp4")
	p.stop()
	check(t, os.Rename(p.path("a"), p.path("Screenshots")))
	p.start()
	p.hear("Still shared, though moved or copied: Screenshots/goal.mp4")
	p.share("later.mp4")
	if strings.Contains(p.said(), "Held back") {
		t.Error("a shared file was said to be held back")
	}

	if twin := p.film("Screenshots/miss.mp4", during()); int64(len(twin)) != e.Size {
		t.Fatalf("the clips have %d and %d bytes, so size alone tells them apart", len(twin), e.Size)
	}
	p.hear("Held back Screenshots/miss.mp4: a screenshot")
	h.expectNames("goal.mp4", "later.mp4")
}

func TestTwinsAreOneItem(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.save("b/goal.mp4", p.film("a/goal.mp4", during()))
	p.start()
	e := h.published("goal.mp4")
	p.status("a/goal.mp4", isShared)
	p.status("b/goal.mp4", isShared)
	check(t, os.Remove(p.path("a/goal.mp4")))
	p.share("later.mp4")
	h.expectNames("goal.mp4", "later.mp4")

	p.stop()
	check(t, os.Remove(p.path("b/goal.mp4")))
	p.start()
	if !h.next(e).Gone {
		t.Error("the item outlived its last file")
	}
}

func TestEditReplaces(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	shot := during()
	p.film("goal.mp4", shot)
	p.start()
	first := h.published("goal.mp4")
	sized := func(size int) phonelink.Entry {
		return h.await("the new version", func(e phonelink.Entry) bool { return e.Size == int64(size) })
	}

	shot.Padding++
	second := sized(len(p.film("goal.mp4", shot)))
	if gone := h.next(first); second.Replaces != first.Digest || !gone.Gone || gone.Withdrawn || gone.Seq < second.Seq {
		t.Errorf("an edit gave %+v and then %+v", second, gone)
	}

	check(t, os.Remove(p.path("goal.mp4")))
	h.next(second)
	shot.Padding++
	// The hub never acknowledged the second version, so it may know only the first.
	if third := sized(len(p.film("goal.mp4", shot))); third.Replaces != first.Digest {
		t.Errorf("an edit saved after a deletion gave %+v", third)
	}

	shot.Padding++
	shot.Start = ago(0)
	if other := sized(len(p.film("goal.mp4", shot))); other.Replaces != (media.Digest{}) {
		t.Errorf("another clip under the same name gave %+v", other)
	}
}

func TestFolderOutOfReachLosesNothing(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.start()
	e := p.share("card/goal.mp4")
	elsewhere := p.path(".elsewhere")

	// An unmount is one step, and these are two, so the agent is not watching.
	p.stop()
	check(t, os.Rename(p.path("card"), elsewhere))
	check(t, os.Mkdir(p.path("card"), 0o700)) // the bare mount point
	p.start()
	p.share("while-unmounted.mp4")
	client, _ := h.call(2)
	_, err := pull(t, client, e)
	expectKind(t, err, media.ErrAway)

	check(t, syscall.Rename(elsewhere, p.path("card"))) // unlike os.Rename, it replaces an empty folder
	check(t, os.Chmod(p.path("card"), 0))
	p.share("while-unreadable.mp4")
	check(t, os.Chmod(p.path("card"), 0o700))

	_, err = pull(t, client, e)
	check(t, err)
	h.expectNames("goal.mp4", "while-unmounted.mp4", "while-unreadable.mp4")
}

func TestDeletedAtTheHubStaysDeleted(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	shot := during()
	p.film("goal.mp4", shot)
	p.start()
	e := h.published("goal.mp4")
	client, _ := h.call(1)
	check(t, client.Tell(t.Context(), []phonelink.Notice{{Digest: e.Digest, Version: 7, State: media.Deleted}}))
	_, err := pull(t, client, e)
	expectKind(t, err, media.ErrNotFound)
	_, err = client.Preview(t.Context(), e.Digest)
	expectKind(t, err, media.ErrNotFound)

	p.stop()
	check(t, os.Rename(p.path("goal.mp4"), p.path("renamed.mp4")))
	p.start()
	p.hear("Held back renamed.mp4: deleted at the hub")
	if err := phoneagent.Publish(t.Context(), phoneagent.Where{State: p.State}, []string{p.path("renamed.mp4")}, p); err == nil {
		t.Error("publish shared it")
	}
	before := strings.Count(p.said(), "Held back renamed.mp4: deleted")
	shot.Padding++
	p.film("renamed.mp4", shot)
	eventually(t, "the edit to be held back", func() bool { return strings.Count(p.said(), "Held back renamed.mp4: deleted") > before })
	p.share("later.mp4")
	p.status("renamed.mp4", heldFor(rules.Deleted))
	h.expectNames("goal.mp4", "later.mp4")
	if _, hello := h.call(2); hello.Told != 7 {
		t.Errorf("Told = %d, want 7", hello.Told)
	}
}

func TestStatusShowsCopiesAndRefusals(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	p := newPhone(t, h)
	p.start()
	kept, refused := p.share("kept.mp4"), p.share("refused.mp4")
	client, _ := h.call(1)
	check(t, client.Tell(t.Context(), []phonelink.Notice{
		{Digest: kept.Digest, Version: 2, Item: "item-1", State: media.Live, OnServer: true},
		{Digest: kept.Digest, Version: 1, Item: "item-1", State: media.Live},
		{Digest: refused.Digest, Refusal: "the event is full"},
	}))
	on := func(racks ...string) func(phoneagent.FileStatus) bool {
		return func(f phoneagent.FileStatus) bool { return f.Item == "item-1" && slices.Equal(f.Copies, racks) }
	}
	p.status("kept.mp4", on(media.PhoneRack, media.ServerRack))
	p.status("refused.mp4", func(f phoneagent.FileStatus) bool {
		return f.State == phoneagent.Refused && f.Detail == "the event is full"
	})
	check(t, os.Remove(p.path("kept.mp4")))
	p.status("kept.mp4", on(media.ServerRack))
}
