package vault

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

var first, second = phonelink.LoanName{1}, phonelink.LoanName{2}

// open returns a vault on a disk that had some bytes to spare beyond the reserve.
func open(t *testing.T, state string, quota, spare int64) *Vault {
	t.Helper()
	v, err := Open(state, quota)
	expect(t, err, nil)
	v.free = func(string) (int64, error) {
		_, used := v.Used()
		return reserve + spare - used, nil
	}
	return v
}

func expect(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func TestACopyThatWasCutOffIsCarriedOnAfterARestart(t *testing.T) {
	state := t.TempDir()
	cut := io.MultiReader(strings.NewReader("abcd??"), iotest.ErrReader(io.ErrUnexpectedEOF))
	expect(t, open(t, state, 10, 100).Keep(first, 0, 10, cut), io.ErrUnexpectedEOF)

	v := open(t, state, 10, 100)
	if loans := v.Loans(); len(loans) != 1 || loans[0] != (phonelink.Loan{Name: first, Held: 6}) {
		t.Fatalf("it holds %v", loans)
	}
	expect(t, v.Send(first, media.Extent{Size: 10}, io.Discard), media.ErrNotFound)
	expect(t, v.Keep(first, 7, 10, strings.NewReader("hij")), media.ErrInvalid)
	expect(t, v.Keep(first, 4, 10, strings.NewReader("efghij, and more than was announced")), nil)
	var got strings.Builder
	expect(t, v.Send(first, media.Extent{Offset: 2, Size: 8}, &got), nil)
	if got.String() != "cdefghij" || v.Room() != 0 {
		t.Fatalf("read %q, with room for %d", &got, v.Room())
	}
	expect(t, v.Empty(), nil)
	expect(t, v.Erase(first), nil)
	expect(t, v.Send(first, media.Extent{Size: 1}, io.Discard), media.ErrNotFound)
}

func TestRoomIsWithinTheQuotaAndTheDisk(t *testing.T) {
	state := t.TempDir()
	expect(t, open(t, state, 0, 100).Keep(first, 0, 1, strings.NewReader("a")), media.ErrFull)
	expect(t, open(t, state, 6, 100).Keep(first, 0, 6, strings.NewReader("abcdef")), nil)
	for _, c := range []struct{ quota, spare, room int64 }{{10, 100, 4}, {100, 9, 3}, {4, 100, -2}, {0, 100, -6}, {100, 5, -1}, {100, -500, -6}} {
		v := open(t, state, c.quota, c.spare)
		if v.Room() != c.room {
			t.Errorf("%+v: room for %d", c, v.Room())
		}
		expect(t, v.Keep(second, 0, max(c.room, 0)+1, strings.NewReader("a")), media.ErrFull)
	}
}
