package vault

import (
	"io"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

func TestALenderKeepsToItsOwnersTermsAndReportsItsRoom(t *testing.T) {
	var term phonelink.Term
	var rooms []int64
	l := open(t, t.TempDir(), 10, 100).Lend(func() error { return term.Err() }, func(room int64) { rooms = append(rooms, room) })
	expect(t, l.Keep(t.Context(), first, 0, 4, strings.NewReader("abcd")), nil)
	term = phonelink.Paused
	expect(t, l.Keep(t.Context(), second, 0, 4, strings.NewReader("abcd")), media.ErrAway)
	expect(t, l.SendLoan(t.Context(), first, media.Extent{Size: 4}, io.Discard), media.ErrAway)
	expect(t, l.EraseLoan(first), nil)
	if !slices.Equal(rooms, []int64{10, 6, 10}) {
		t.Errorf("the hub heard of room for %v", rooms)
	}
}

func TestOnlyALargeChangeOfRoomIsWorthTheAirtime(t *testing.T) {
	for _, c := range []struct {
		told, room int64
		want       bool
	}{{0, 0, false}, {800, 750, false}, {800, 600, true}, {0, 1, true}, {5, -1, true}, {-800, -790, false}} {
		if worthTelling(c.told, c.room) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
