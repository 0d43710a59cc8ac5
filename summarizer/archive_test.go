package summarizer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestAnArchiveIsWhatTheServerRackHoldsOfItsEvents(t *testing.T) {
	s := newStore(t)
	held := s.add(photo(t, "held.jpg"), wrong)
	s.edit(s.add(photo(t, "on-phone.jpg"), wrong), func(it *media.Item) { it.OnServer = false })
	s.edit(s.add(photo(t, "sound"), wrong), func(it *media.Item) { it.Kind = media.Audio })
	s.edit(s.add(photo(t, "deleted.jpg"), wrong), (*media.Item).Delete)
	s.newEvent("Replay")
	s.add(photo(t, "other.jpg"), wrong)

	if a := s.list("Cup final", string(held.Event)); len(a.Items) != 1 || a.Items[0].ID != held.ID || a.OnPhones != 1 || a.Sounds != 1 {
		t.Errorf("got %+v", a)
	}
	if n := len(s.list().Items); n != 2 {
		t.Errorf("all events have %d items, want 2", n)
	}
}

func TestChoosingEvents(t *testing.T) {
	events := []media.Event{
		{ID: "a", Code: "AAAA2222", Name: "Cup final"},
		{ID: "b", Code: "BBBB3333", Name: "Derby"},
		{ID: "c", Code: "CCCC4444", Name: "Derby"},
		{ID: "d", Code: "DDDD5555", Name: "a"},
	}
	for _, c := range []struct {
		wanted []string
		want   string
	}{
		{nil, "[a b c d]"},
		{[]string{"a"}, "[a]"},
		{[]string{"bbbb-3333", "cup FINAL"}, "[b a]"},
		{[]string{"Derby"}, "several events are called \"Derby\"; give one's id: b ("},
		{[]string{"a", "Cup"}, `no event has the id, code or name "Cup"`},
		{[]string{""}, "no event has"},
	} {
		ids, err := choose(events, c.wanted)
		got := fmt.Sprint(ids)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.wanted, got, c.want)
		}
	}
}

func TestAnEntryCrossesAPipeUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := entry{
			ID:      media.NewID[media.ItemID](),
			Start:   time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(t, "start")).UTC(),
			Rating:  media.Rating{Quality: rapid.Float64Range(0, 100).Draw(t, "quality"), Curve: rapid.SliceOf(rapid.Byte()).Draw(t, "curve")},
			Output:  rapid.SliceOf(rapid.Byte()).Draw(t, "output"),
			Failure: rapid.String().Draw(t, "failure"),
		}
		var line bytes.Buffer
		if err := want.writeLine(&line); err != nil || bytes.Count(line.Bytes(), []byte("\t")) != 1 || bytes.Contains(line.Bytes(), []byte("\r")) {
			t.Fatalf("wrote %q, %v", &line, err)
		}
		got, err := readLines(&line)
		if err != nil || len(got) != 1 || !got[0].Start.Equal(want.Start) || !got[0].Rating.Equal(want.Rating) ||
			!slices.Equal(got[0].Output, want.Output) || got[0].Failure != want.Failure {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}
