package chunk_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media/chunk"
)

func file(t *rapid.T) []byte {
	size := rapid.IntRange(0, 3).Draw(t, "chunks")*chunk.Size + rapid.SampledFrom([]int{0, 1, 777, chunk.Size - 1}).Draw(t, "tail")
	data := make([]byte, max(size, 1))
	_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")}).Read(data)
	return data
}

func TestHashesDoNotDependOnHowBytesAreWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := file(t)
		want, err := chunk.Sum(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		var h chunk.Hasher
		for rest := data; len(rest) > 0; {
			n := min(len(rest), rapid.IntRange(50_000, 400_000).Draw(t, "write"))
			_, _ = h.Write(rest[:n])
			rest = rest[n:]
			h.Hashes() // asking part-way must not disturb the result
		}
		if !bytes.Equal(h.Hashes(), want) || int64(len(want)) != chunk.HashesLen(h.Size()) {
			t.Fatalf("got %x, want %x", h.Hashes(), want)
		}
	})
}

func TestOneChangedByteFailsItsChunkAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := file(t)
		size := int64(len(data))
		hashes, _ := chunk.Sum(bytes.NewReader(data))
		at := rapid.Int64Range(0, size-1).Draw(t, "at")
		data[at]++
		for i := range chunk.Count(size) {
			span := chunk.Span(i, i+1, size)
			err := hashes.Check(i, data[span.Offset:][:span.Size])
			if errors.Is(err, chunk.ErrMismatch) != (i == at/chunk.Size) {
				t.Fatalf("chunk %d: %v", i, err)
			}
		}
		if changed, _ := chunk.Sum(bytes.NewReader(data)); changed.Digest(size) == hashes.Digest(size) {
			t.Fatal("the digest did not change")
		}
	})
}

// Digests are stored, so the way that they are made may never change. The
// value is from sha256sum.
func TestDigestIsStable(t *testing.T) {
	hashes, _ := chunk.Sum(bytes.NewReader([]byte("abc")))
	const want = "e13dee54bfc1b26042c1fec4b1d8ef2054b22fa1ab1263adce665eb013f829d5"
	if got := hashes.Digest(3).String(); got != want {
		t.Errorf("digest = %s, want %s", got, want)
	}
}
