package storagetest

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"testing"

	"hyraxtube/internal/storage"
)

// block is the largest unit into which a rack cuts a file.
const block = 8 << 20

// Noise returns n bytes without a pattern, the same ones each time.
func Noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

type span struct{ from, length int }

// spans start and stop on both sides of the edges of blocks, packets and checksums.
var spans = []span{
	{0, 1}, {511, 2}, {100, 65436}, {65535, 513}, {block - 1, 1}, {block - 1, 2}, {block, 512},
	{block + 10, 100}, {200, 100}, // back into an earlier block, a little further in
	{block - 300_000, 1 << 20}, {2*block - 700, 700}, {2*block - 5, 10_000}, {2 * block, 1},
}

func severalBlocks(t *testing.T, rack storage.Rack) {
	for _, size := range []int{2 * block, 2*block + 777} {
		data := Noise(size)
		must(t, rack.Put(t.Context(), key, bytes.NewBuffer(data)))
		if content(t, rack) != string(data) {
			t.Errorf("a file of %d bytes came back different", size)
		}
		f, err := rack.Open(t.Context(), key)
		must(t, err)
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				for _, i := range rand.Perm(len(spans)) {
					readAt(t, f, data, spans[i])
				}
			})
		}
		for _, s := range spans {
			seekAndRead(t, f, data, s, 0)
		}
		for _, s := range spans {
			// A hint that is wrong must do no harm.
			for _, hint := range []int{s.length, s.length / 2, 2 * s.length} {
				seekAndRead(t, f, data, s, hint)
			}
		}
		readers.Wait()
		must(t, f.Close())
	}
}

func (s span) of(data []byte) []byte { return data[s.from:min(s.from+s.length, len(data))] }

func readAt(t *testing.T, f storage.File, data []byte, s span) {
	got := make([]byte, s.length)
	n, err := f.ReadAt(got, int64(s.from))
	if !bytes.Equal(got[:n], s.of(data)) || (err != nil || n < s.length) && !errors.Is(err, io.EOF) {
		t.Errorf("ReadAt of %+v gave %d bytes, perhaps wrong ones, and %v", s, n, err)
	}
}

func seekAndRead(t *testing.T, f storage.File, data []byte, s span, hint int) {
	_, seekErr := f.Seek(int64(s.from), io.SeekStart)
	if f, ok := f.(interface{ Expect(int64) }); ok && hint > 0 {
		f.Expect(int64(hint))
	}
	got, err := io.ReadAll(io.LimitReader(f, int64(s.length)))
	if err := errors.Join(seekErr, err); err != nil || !bytes.Equal(got, s.of(data)) {
		t.Errorf("Read of %+v gave %d bytes, perhaps wrong ones, and %v", s, len(got), err)
	}
}
