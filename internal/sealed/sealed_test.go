package sealed_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/sealed"
)

var key = sealed.NewKey([]byte("the hub's secret"), "phone")

type original struct {
	media.Item
	data   []byte
	hashes chunk.Hashes
}

func newOriginal(size int64) original {
	o := original{Item: media.Item{ID: media.NewID[media.ItemID]()}, data: make([]byte, size)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(o.data)
	o.hashes, _ = chunk.Sum(bytes.NewReader(o.data))
	o.Size, o.Digest = size, o.hashes.Digest(size)
	return o
}

func (o original) seal(t rapid.TB, k sealed.Key, first, last int64) []byte {
	pieces, err := k.Copy(o.Item).Seal(o.hashes, bytes.NewReader(o.data), first, last)
	if err != nil {
		t.Fatal(err)
	}
	return pieces
}

func from(held []byte) sealed.Fetch {
	return func(span media.Extent) (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(bytes.NewReader(held), span.Offset, span.Size)), nil
	}
}

func TestACopySealedInTwoGoesGivesAnyRunOfChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := newOriginal(max(1, rapid.Int64Range(0, 40).Draw(t, "pieces")<<14+rapid.Int64Range(-2, 2).Draw(t, "more")))
		pieces := sealed.Pieces(o.Size)
		cut := rapid.Int64Range(0, pieces).Draw(t, "cut")
		held := append(o.seal(t, key, 0, cut), o.seal(t, key, cut, pieces)...)
		if int64(len(held)) != sealed.Size(o.Size) {
			t.Fatalf("%d bytes, want %d", len(held), sealed.Size(o.Size))
		}
		c := key.Copy(o.Item)
		if hashes, err := c.Hashes(from(held)); err != nil || !bytes.Equal(hashes, o.hashes) {
			t.Fatalf("the hashes differ: %v", err)
		}
		first := rapid.Int64Range(0, chunk.Count(o.Size)-1).Draw(t, "first")
		last := rapid.Int64Range(first+1, chunk.Count(o.Size)).Draw(t, "last")
		r, _ := c.Read(from(held), first, last)
		span := chunk.Span(first, last, o.Size)
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, o.data[span.Offset:][:span.Size]) {
			t.Fatalf("the chunks differ: %v", err)
		}
	})
}

func TestAnyChangedBitIsAMismatch(t *testing.T) {
	o := newOriginal(100)
	good := o.seal(t, key, 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		held, at := bytes.Clone(good), rapid.IntRange(0, len(good)-1).Draw(t, "byte")
		held[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		if err := key.Copy(o.Item).Check(from(held), int64(at/sealed.PieceSize)); !errors.Is(err, chunk.ErrMismatch) {
			t.Fatal(err)
		}
	})
}

func TestAPieceOpensOnlyInItsOwnPlace(t *testing.T) {
	o, twin := newOriginal(40_000), newOriginal(40_000)
	for name, c := range map[string]struct {
		held []byte
		want error
	}{
		"its own":         {o.seal(t, key, 0, 1), nil},
		"another piece":   {o.seal(t, key, 1, 2), chunk.ErrMismatch},
		"another item's":  {twin.seal(t, key, 0, 1), chunk.ErrMismatch},
		"another phone's": {o.seal(t, sealed.NewKey([]byte("the hub's secret"), "other"), 0, 1), chunk.ErrMismatch},
		"another hub's":   {o.seal(t, sealed.NewKey([]byte("another secret"), "phone"), 0, 1), chunk.ErrMismatch},
		"cut short":       {o.seal(t, key, 0, 1)[:1000], media.ErrAway},
		"nothing":         {nil, media.ErrAway},
	} {
		if err := key.Copy(o.Item).Check(from(c.held), 0); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestACopyGivesNothingAway(t *testing.T) {
	o := newOriginal(40_000)
	name := key.Name(o.ID)
	held := append(o.seal(t, key, 0, sealed.Pieces(o.Size)), name[:]...)
	for _, secret := range [][]byte{[]byte(o.ID), o.Digest[:], o.hashes, o.data[:16]} {
		if bytes.Contains(held, secret) {
			t.Errorf("the phone can read %x", secret)
		}
	}
	if key.Item(name) != o.ID || sealed.NewKey([]byte("the hub's secret"), "other").Name(o.ID) == name {
		t.Error("a name should lead back to its item, and be one phone's alone")
	}
	if sealed.Size(50_000_000) != sealed.Size(50_200_000) {
		t.Error("clips of nearly one size can be told apart")
	}
	rapid.Check(t, func(t *rapid.T) {
		if size := rapid.Int64Range(4<<20, 1<<40).Draw(t, "size"); sealed.Size(size) < size || sealed.Size(size) > size+size/19 {
			t.Fatalf("it takes %d bytes", sealed.Size(size))
		}
	})
}

func BenchmarkSealAndOpen(b *testing.B) {
	o := newOriginal(8 << 20)
	b.SetBytes(o.Size)
	for b.Loop() {
		r, _ := key.Copy(o.Item).Read(from(o.seal(b, key, 0, sealed.Pieces(o.Size))), 0, chunk.Count(o.Size))
		if _, err := io.Copy(io.Discard, r); err != nil {
			b.Fatal(err)
		}
	}
}
