package transfer

import (
	"errors"
	"os"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

func TestNextRunNeverAsksTwiceAndNeverLeavesAReaderWaiting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mine := claimOf(airtime.Viewer)
		chunks := rapid.SliceOfN(rapid.SampledFrom([]state{missing, missing, claimOf(airtime.Background), claimOf(airtime.Cue), mine, coming, kept, held}), 1, 60).Draw(t, "chunks")
		end := rapid.Int64Range(1, int64(len(chunks))).Draw(t, "end")
		at, window := rapid.Int64Range(0, end-1).Draw(t, "at"), rapid.Int64Range(1, lastWindow).Draw(t, "window")
		first, last := nextRun(chunks, mine, at, window, end)
		if chunks[at] > mine && (first != at || last == at) {
			t.Fatalf("run %d to %d leaves out the chunk that is needed", first, last)
		}
		for i := first; i < last; i++ {
			if chunks[i] <= mine || i < at || i >= min(at+window, end) {
				t.Fatalf("run %d to %d takes in chunk %d", first, last, i)
			}
		}
	})
}

func TestTheCacheEvictsTheLongestUnreadAndNothingInUse(t *testing.T) {
	dir := t.TempDir()
	c := newCache(dir, chunk.Size) // and the latest besides
	read := func(id media.ItemID) *pull {
		p, err := c.acquire(media.Item{ID: id, Original: media.Original{Size: chunk.Size}})
		if err != nil {
			t.Fatal(err)
		}
		p.chunks[0], p.held = held, 1
		return p
	}
	expect := func(ids ...media.ItemID) {
		t.Helper()
		for _, id := range ids {
			if c.pulls[id] == nil {
				t.Errorf("%s was evicted", id)
			}
		}
		if files, _ := os.ReadDir(dir); len(files) != len(ids) || len(c.pulls) != len(ids) {
			t.Errorf("%d files and %d pulls, want %d", len(files), len(c.pulls), len(ids))
		}
	}
	watched := read("watched")
	for _, id := range []media.ItemID{"a", "b", "a", "c"} {
		c.release(read(id))
	}
	expect("watched", "a", "c")

	why := errors.New("deleted")
	c.discard("watched", why)
	if again := read("watched"); again == watched || !errors.Is(watched.err, why) {
		t.Error("a discarded pull is still in use")
	}
	c.release(watched)
	expect("watched", "a", "c")
}

func TestTurnBytes(t *testing.T) {
	for _, c := range []struct {
		class     airtime.Class
		rate      float64
		resumable bool
		want      int64
	}{
		{airtime.Viewer, 0, true, chunk.Size},
		{airtime.Viewer, 125e3, true, chunk.Size},
		{airtime.Handover, 1e6, true, 3 * chunk.Size},
		{airtime.Cue, 1e9, true, longestTurn},
		{airtime.Background, 0, true, shortestTurn},
		{airtime.Background, 125e3, true, 62500},
		{airtime.Background, 125e3, false, chunk.Size},
		{airtime.Background, 2.2e6, true, 4 * chunk.Size},
	} {
		if got := turnBytes(c.class, c.rate, c.resumable); got != c.want {
			t.Errorf("%+v: %d", c, got)
		}
	}
}
