package rangecache

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/storage"
)

func TestAReaderSeesTheFileThatItOpenedAndTheCacheKeepsItsBound(outer *testing.T) {
	versions := [][]byte{nil, noise(1, 100), noise(2, 2*pieceSize), noise(3, 5*pieceSize+7)}
	rapid.Check(outer, func(t *rapid.T) {
		budget := rapid.Int64Range(1, 8*pieceSize).Draw(t, "budget")
		s, key := newScene(outer, budget, nil), rapid.SampledFrom([]string{"a", "b"})
		type opened struct {
			storage.File
			key     string
			content []byte
			removed bool
		}
		var open []*opened
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				version := rapid.IntRange(0, len(versions)-1).Draw(t, "version")
				must(t, s.Put(outer.Context(), key.Draw(t, "key"), bytes.NewReader(versions[version])))
			},
			"remove": func(t *rapid.T) {
				key := key.Draw(t, "key")
				must(t, s.Remove(outer.Context(), key))
				for _, o := range open {
					o.removed = o.removed || o.key == key
				}
			},
			"open": func(t *rapid.T) {
				key := key.Draw(t, "key")
				f, err := s.Open(outer.Context(), key)
				if content, exists := s.remote.Files()[key]; exists {
					must(t, err)
					open = append(open, &opened{File: f, key: key, content: content})
				} else if !errors.Is(err, fs.ErrNotExist) {
					t.Fatalf("opening what is not there: %v", err)
				}
			},
			"read": func(t *rapid.T) {
				if len(open) == 0 {
					t.Skip()
				}
				o := open[rapid.IntRange(0, len(open)-1).Draw(t, "reader")]
				offset := rapid.IntRange(0, len(o.content)).Draw(t, "offset")
				got := make([]byte, rapid.IntRange(0, len(o.content)-offset).Draw(t, "size"))
				n, err := o.ReadAt(got, int64(offset))
				if !bytes.Equal(got[:n], o.content[offset:offset+n]) || n < len(got) && !o.removed {
					t.Fatalf("read %d of %d bytes, or others: %v", n, len(got), err)
				}
			},
			"": func(t *rapid.T) {
				if kept := s.onDisk(); kept > s.pieces.used || s.pieces.used > budget {
					t.Fatalf("%d bytes on disk and %d counted", kept, s.pieces.used)
				}
			},
		})
		for _, o := range open {
			must(t, o.Close())
		}
		must(t, errors.Join(s.Remove(outer.Context(), "a"), s.Remove(outer.Context(), "b")))
		if s.onDisk() > 0 || s.pieces.used != 0 || len(s.pieces.files) > 0 {
			t.Fatalf("%d bytes and %d files are left", s.pieces.used, len(s.pieces.files))
		}
	})
}

func TestReadersAndWritersAtOnce(t *testing.T) {
	s := newScene(t, 6*pieceSize, nil)
	write := func(letter byte) {
		must(t, s.Put(t.Context(), "clip", bytes.NewReader(bytes.Repeat([]byte{letter}, int(letter)*pieceSize+1))))
	}
	write(1)
	var all sync.WaitGroup
	defer all.Wait()
	for worker := range uint64(8) {
		all.Go(func() {
			for random, i := rand.New(rand.NewPCG(worker, 0)), 0; i < 30; i++ {
				if random.IntN(5) == 0 {
					write(byte(1 + random.IntN(8)))
				}
				f, err := s.Open(t.Context(), "clip")
				must(t, err)
				got, err := io.ReadAll(f)
				must(t, errors.Join(err, f.Close()))
				if size := int(got[0])*pieceSize + 1; len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Error("a reader saw parts of two versions")
				}
			}
		})
	}
}
