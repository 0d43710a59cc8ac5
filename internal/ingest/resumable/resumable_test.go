package resumable

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore returns a store whose catalog has the guests "north" and "east".
func newStore(t *testing.T) *Store {
	t.Helper()
	c, err := catalog.Open(t.Context(), filepath.Join(t.TempDir(), "catalog.db"))
	must(t, err)
	t.Cleanup(func() { c.Close() })
	must(t, c.Write(t.Context(), func(tx *catalog.Tx) error {
		return errors.Join(tx.SaveEvent(t.Context(), media.Event{ID: "match"}),
			tx.SaveGuest(t.Context(), media.Guest{ID: "north", Event: "match"}), tx.SaveGuest(t.Context(), media.Guest{ID: "east", Event: "match"}))
	}))
	s, err := Open(c, t.TempDir())
	must(t, err)
	return s
}

func begin(t *testing.T, s *Store, guest media.GuestID) Upload {
	t.Helper()
	u, err := s.Begin(t.Context(), guest, 2*stride, nil)
	must(t, err)
	must(t, s.Append(t.Context(), &u, bytes.NewReader(mediatest.Photo{}.Bytes(t))))
	return u
}

func wantKept(t *testing.T, s *Store, u Upload, want bool) {
	t.Helper()
	_, recorded := s.Get(t.Context(), u.ID)
	_, stored := os.Stat(s.path(u.ID, partExt))
	if (recorded == nil) != want || (stored == nil) != want {
		t.Errorf("kept should be %v, but the record gives %v and the file %v", want, recorded, stored)
	}
}

func TestAnUploadExpiresOnlyWhenItHasLainIdle(t *testing.T) {
	s := newStore(t)
	idle, busy := begin(t, s, "north"), begin(t, s, "north")
	for _, u := range []*Upload{&idle, &busy} {
		u.Expires = time.Now().Add(time.Hour)
		must(t, s.catalog.Write(t.Context(), func(tx *catalog.Tx) error { return tx.UpdateUpload(t.Context(), u.Upload) }))
	}
	must(t, s.Append(t.Context(), &busy, bytes.NewReader([]byte{0})))
	must(t, s.sweep(t.Context(), time.Now().Add(2*time.Hour)))
	wantKept(t, s, idle, false)
	wantKept(t, s, busy, true)
}

// readFunc is a reader of nothing that tells when it is reached.
type readFunc func()

func (f readFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

func TestBlockingAGuestEndsTheirUploadMidPiece(t *testing.T) {
	s := newStore(t)
	blocked, other := begin(t, s, "north"), begin(t, s, "east")
	block := readFunc(func() {
		must(t, s.catalog.Write(t.Context(), func(tx *catalog.Tx) error {
			return tx.SaveGuest(t.Context(), media.Guest{ID: "north", Event: "match", Role: media.Blocked})
		}))
		must(t, s.sweep(t.Context(), time.Now()))
	})
	rest := bytes.NewReader(make([]byte, blocked.Size-blocked.Offset))
	if err := s.Append(t.Context(), &blocked, io.MultiReader(block, rest)); !errors.Is(err, media.ErrNotFound) || rest.Len() == 0 {
		t.Errorf("the piece ended with %v, and %d bytes unread", err, rest.Len())
	}
	wantKept(t, s, blocked, false)
	wantKept(t, s, other, true)
}

func TestOneGuestsUnfinishedUploadsAreBoundedAndHinderNoOther(t *testing.T) {
	s := newStore(t)
	var last Upload
	var err error
	for range maxUnfinished {
		last, err = s.Begin(t.Context(), "north", 1, nil)
		must(t, err)
	}
	if _, err := s.Begin(t.Context(), "north", 1, nil); !errors.Is(err, media.ErrTooFast) {
		t.Errorf("one too many gave %v", err)
	}
	must(t, s.Settle(t.Context(), &last, "item", false))
	begin(t, s, "north")

	// Whatever the disk's size, shrinking finds a file of which it holds one and not two.
	size := int64(1 << 60)
	for _, err = s.Begin(t.Context(), "east", size, nil); errors.Is(err, media.ErrFull); _, err = s.Begin(t.Context(), "east", size, nil) {
		size = size * 3 / 4
	}
	must(t, err)
	if _, err := s.Begin(t.Context(), "east", size, nil); !errors.Is(err, media.ErrFull) {
		t.Errorf("a second of %d bytes gave %v", size, err)
	}
	_, err = s.Begin(t.Context(), "south", size/2, nil)
	must(t, err)
}
