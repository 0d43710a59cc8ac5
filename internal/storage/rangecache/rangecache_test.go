package rangecache

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
	"hyraxtube/internal/storage/storagetest"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// scene is a cache, and the remote behind it with a record of what that was asked.
type scene struct {
	*Rack
	t      *testing.T
	remote *storagetest.Remote
	delay  time.Duration // of each read

	mu    sync.Mutex
	calls map[string][]int64 // the sizes, by kind
}

func newScene(t *testing.T, size int64, pieces map[string]int) *scene {
	s := &scene{t: t, remote: storagetest.NewRemote(), calls: map[string][]int64{}}
	for key, n := range pieces {
		must(t, s.remote.Put(t.Context(), key, bytes.NewReader(noise(key[0], n*pieceSize))))
	}
	s.remote.OnCall(func(ctx context.Context, c storagetest.Call) error {
		s.mu.Lock()
		s.calls[c.Op] = append(s.calls[c.Op], c.Size)
		s.mu.Unlock()
		if c.Op == "read" && s.delay > 0 {
			select {
			case <-time.After(s.delay):
			case <-ctx.Done():
			}
		}
		return nil
	})
	var err error
	s.Rack, err = New(s.remote, filepath.Join(t.TempDir(), "cache"), size)
	must(t, err)
	return s
}

// view reads a range as a viewer does, and checks it.
func (s *scene) view(ctx context.Context, key string, offset, size int64) error {
	f, err := s.Open(ctx, key)
	if err != nil {
		return err
	}
	defer f.Close()
	_, _ = f.Seek(offset, io.SeekStart)
	f.(interface{ Expect(int64) }).Expect(size)
	var got bytes.Buffer
	if _, err := io.CopyN(struct{ io.Writer }{&got}, f, size); err != nil {
		return err
	}
	if !bytes.Equal(got.Bytes(), s.remote.Files()[key][offset:offset+size]) {
		s.t.Errorf("%s gave other bytes at %d", key, offset)
	}
	return nil
}

func (s *scene) mustView(key string, first, pieces int64) {
	s.t.Helper()
	must(s.t, s.view(s.t.Context(), key, first*pieceSize, pieces*pieceSize))
}

func (s *scene) onDisk() (total int64) {
	entries, _ := os.ReadDir(s.pieces.dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			total += info.Size()
		}
	}
	return total
}

func TestConformance(t *testing.T) {
	for name, size := range map[string]int64{"Roomy": 64 << 20, "TooSmallForAPiece": 1} {
		t.Run(name, func(t *testing.T) {
			storagetest.Run(t, func(t *testing.T) storage.Rack { return newScene(t, size, nil).Rack })
		})
	}
}

func TestMissesAreFetchedInRunsAndHitsNeedNoRack(t *testing.T) {
	s := newScene(t, 64<<20, map[string]int{"clip": 12})
	s.mustView("clip", 3, 2)
	s.mustView("clip", 0, 10)
	if want := []int64{2 * pieceSize, 3 * pieceSize, 5 * pieceSize}; !slices.Equal(s.calls["expect"], want) {
		t.Errorf("the rack was asked for %v, want %v", s.calls["expect"], want)
	}
	s.remote.SetDown(true)
	s.mustView("clip", 0, 10)
	if err := s.view(t.Context(), "clip", 0, 11*pieceSize); !errors.Is(err, storage.ErrDown) || storage.Reachable(s.Rack, "clip") {
		t.Errorf("with a piece missing: %v", err)
	}
	s.remote.SetDown(false)
	s.mustView("clip", 10, 2)
	if s.remote.SetDown(true); !storage.Reachable(s.Rack, "clip") {
		t.Error("a file that is kept whole is out of reach")
	}
}

func TestViewersShareOneSequentialRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, 64<<20, map[string]int{"clip": 10})
		s.delay = time.Second
		// The first to ask gives up in the middle of a read, which must cost the others nothing.
		impatient, cancel := context.WithTimeout(t.Context(), s.delay/2)
		defer cancel()
		var viewers sync.WaitGroup
		viewers.Go(func() { _ = s.view(impatient, "clip", 0, pieceSize) })
		synctest.Wait()
		for range 20 {
			viewers.Go(func() { s.mustView("clip", 0, 10) })
		}
		viewers.Wait()
		if reads, runs := len(s.calls["read"]), len(s.calls["expect"]); reads != 1+10 || runs != 1+1 {
			t.Errorf("%d reads in %d runs", reads, runs)
		}
	})
}

func TestALongDownloadFlushesNothingHot(t *testing.T) {
	s := newScene(t, 16*pieceSize, map[string]int{"goal": 8, "match": 64})
	s.mustView("goal", 0, 8)
	s.mustView("goal", 0, 8)
	s.mustView("match", 0, 64)
	s.remote.SetDown(true)
	s.mustView("goal", 0, 8)
	s.mustView("match", 56, 8)
}

func TestAnImportIsKeptAndARemovalErasedAtOnce(t *testing.T) {
	s := newScene(t, 64<<20, nil)
	path := filepath.Join(t.TempDir(), "upload")
	must(t, os.WriteFile(path, noise(1, 3*pieceSize+1), 0o600))
	must(t, s.Import(t.Context(), "clip", path))
	s.remote.SetDown(true)
	must(t, s.view(t.Context(), "clip", 0, 3*pieceSize+1))

	f, err := s.Open(t.Context(), "clip")
	must(t, err)
	defer f.Close()
	s.remote.SetDown(false)
	must(t, s.Remove(t.Context(), "clip"))
	if n, _ := f.Read(make([]byte, 1)); n > 0 || s.onDisk() > 0 {
		t.Errorf("%d bytes are read and %d kept", n, s.onDisk())
	}
}

func TestAFailingDiskOnlyCostsReads(t *testing.T) {
	s := newScene(t, 64<<20, map[string]int{"clip": 4})
	s.mustView("clip", 0, 4)
	must(t, os.Truncate(s.pieces.path(s.pieces.files["clip"].pieces[1]), 100))
	s.mustView("clip", 0, 4)
	must(t, os.RemoveAll(s.pieces.dir))
	s.mustView("clip", 0, 4)
	if reads := len(s.calls["read"]); reads != 4+1+4 || s.pieces.used != 0 {
		t.Errorf("%d reads, and %d bytes counted as kept", reads, s.pieces.used)
	}
}

func TestALocalFilePassesThrough(t *testing.T) {
	local, err := disk.Open(t.TempDir())
	must(t, err)
	c, err := New(local, t.TempDir(), 1<<20)
	must(t, err)
	must(t, c.Put(t.Context(), "clip", bytes.NewReader([]byte("x"))))
	f, err := c.Open(t.Context(), "clip")
	must(t, err)
	defer f.Close()
	if _, ok := f.(*os.File); !ok || len(c.pieces.files) > 0 {
		t.Errorf("got a %T, and %d files are remembered", f, len(c.pieces.files))
	}
}
