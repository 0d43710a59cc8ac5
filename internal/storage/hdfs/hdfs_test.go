package hdfs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func TestMain(m *testing.M) { hadooptest.Main(m) }

const key = "event=e/videos/ab/item.mp4"

// clip has three blocks, of which the last is short.
var clip = storagetest.Noise(2*BlockSize + 3<<20 + 1)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, url string) *Rack {
	t.Helper()
	r, err := Open(url)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

// withClip returns a new rack that holds clip under key.
func withClip(t *testing.T, c *hadooptest.Cluster) *Rack {
	t.Helper()
	r := open(t, c.URL())
	must(t, r.Put(t.Context(), key, bytes.NewReader(clip)))
	return r
}

func readAll(ctx context.Context, r *Rack, key string) ([]byte, error) {
	f, err := r.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func wantClip(t *testing.T, r *Rack, key string) {
	t.Helper()
	r.changed(r.location.root + "/" + key) // so that the NameNode is asked
	if got, err := readAll(t.Context(), r, key); err != nil || !bytes.Equal(got, clip) {
		t.Fatalf("read %d bytes that are not the clip: %v", len(got), err)
	}
}

// wantDown checks that an error is the rack's, and has each of the words.
func wantDown(t *testing.T, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, storage.ErrDown) || errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("got %v, want only ErrDown", err)
	}
	t.Log(err)
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("no %q in: %v", word, err)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	tick, deadline := time.Tick(50*time.Millisecond), time.After(90*time.Second)
	for !done() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// behind runs a step with the library's client, behind the rack's back.
func behind(t *testing.T, r *Rack, step func(*session) error) {
	t.Helper()
	c := r.call(t.Context())
	defer c.end()
	must(t, c.do(step))
}

func names(t *testing.T, r *Rack, folder string) (names []string) {
	t.Helper()
	behind(t, r, func(s *session) error {
		infos, err := s.ReadDir(path.Join(r.location.root, folder))
		for _, info := range infos {
			names = append(names, info.Name())
		}
		return err
	})
	return names
}

func conform(t *testing.T, c *hadooptest.Cluster) {
	storagetest.Run(t, func(t *testing.T) storage.Rack { return open(t, c.URL()) })
}

func TestConformance(t *testing.T) { conform(t, hadooptest.Shared(t)) }

func TestHadoopSeesTheFilesAsTheyAreMeant(t *testing.T) {
	c := hadooptest.Shared(t)
	r := withClip(t, c)
	must(t, r.Put(t.Context(), storage.CatalogFolder+"/snapshot", strings.NewReader("secret")))
	args := []string{"dfs", "-stat", "%a %o %r"}
	for _, key := range []string{key, path.Dir(key), ".", storage.CatalogFolder + "/snapshot", storage.CatalogFolder} {
		args = append(args, path.Join(r.location.root, key))
	}
	if got, want := c.HDFS(t, args...), "640 8388608 2\n750 0 0\n750 0 0\n600 8388608 2\n700 0 0\n"; got != want {
		t.Errorf("modes, block sizes and replication are\n%swant\n%s", got, want)
	}
	if c.HDFS(t, "dfs", "-cat", r.String()+"/"+key) != string(clip) {
		t.Error("-cat did not give the clip")
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	r := withClip(t, hadooptest.Shared(t))
	cut := errors.New("cut")
	if err := r.Put(t.Context(), key, io.MultiReader(bytes.NewReader(clip), iotest.ErrReader(cut))); !errors.Is(err, cut) || errors.Is(err, storage.ErrDown) {
		t.Errorf("Put of a failing reader: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := r.store(ctx, key, clipWith(cancel)); !errors.Is(err, context.Canceled) {
		t.Errorf("Put that was cancelled half way: %v", err)
	}
	wantClip(t, r, key)
	must(t, r.Remove(t.Context(), key))
	if left := append(names(t, r, "."), names(t, r, storage.Staging)...); len(left) != 1 {
		t.Errorf("left %q, want only the staging folder", left)
	}
}

func TestCheckClearsOnlyAbandonedFiles(t *testing.T) {
	r := open(t, hadooptest.Shared(t).URL())
	must(t, r.Check(t.Context()))
	staging, then := path.Join(r.location.root, storage.Staging), time.Now().Add(-2*abandonedAfter)
	behind(t, r, func(s *session) error {
		return errors.Join(s.CreateEmptyFile(staging+"/new"), s.CreateEmptyFile(staging+"/old"), s.Chtimes(staging+"/old", then, then))
	})
	must(t, r.Check(t.Context()))
	if left := names(t, r, storage.Staging); len(left) != 1 || left[0] != "new" {
		t.Errorf("left %q", left)
	}
}

func TestAnotherProcessChangesAFile(t *testing.T) {
	r := withClip(t, hadooptest.Shared(t))
	wantClip(t, r, key)
	old, err := r.Open(t.Context(), key)
	must(t, err)
	defer old.Close()
	must(t, open(t, r.String()).Put(t.Context(), key, bytes.NewReader(make([]byte, 1<<20))))
	eventually(t, "Open sees the new file", func() bool {
		got, _ := readAll(t.Context(), r, key)
		return len(got) == 1<<20
	})
	eventually(t, "the old file is gone", func() bool {
		got := make([]byte, 1000)
		n, err := old.ReadAt(got, 0)
		if !bytes.Equal(got[:n], clip[:n]) {
			t.Fatal("an open file gave the bytes of another")
		}
		return errors.Is(err, fs.ErrNotExist)
	})
}

// wantNoLeaks checks that a test's racks leave no socket or goroutine.
func wantNoLeaks(t *testing.T) {
	sockets := func() (n int) {
		files, _ := os.ReadDir("/proc/self/fd")
		for _, file := range files {
			if target, _ := os.Readlink("/proc/self/fd/" + file.Name()); strings.HasPrefix(target, "socket:") {
				n++
			}
		}
		return n
	}
	before, percent := sockets(), debug.SetGCPercent(-1) // or finalizers would close lost sockets
	t.Cleanup(func() {
		defer debug.SetGCPercent(percent)
		eventually(t, "sockets and goroutines are gone", func() bool {
			var stacks strings.Builder
			must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
			return sockets() <= before && !regexp.MustCompile(`colinmarc|gokrb5|\(\*Rack\)`).MatchString(stacks.String())
		})
	})
}
