package spool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// start opens a spool and runs it until the test ends.
func start(t *testing.T, dir string, remote storage.Rack) *Rack {
	r, err := Open(dir, remote)
	must(t, err)
	_, begun := r.queue.changes.Get()
	var running sync.WaitGroup
	running.Go(func() { r.Run(t.Context()) })
	t.Cleanup(running.Wait)
	<-begun
	return r
}

// simulate runs a test in which time passes only while everything waits.
func simulate(t *testing.T, test func(*testing.T, *Rack, *storagetest.Remote)) {
	synctest.Test(t, func(t *testing.T) {
		remote := storagetest.NewRemote()
		r := start(t, t.TempDir(), remote)
		test(t, r, remote)
	})
}

func put(t *testing.T, r *Rack, key, content string) {
	must(t, r.Put(t.Context(), key, strings.NewReader(content)))
}

func wantWaiting(t *testing.T, r *Rack, files int, bytes int64) {
	t.Helper()
	if f, b := r.Waiting(); f != files || b != bytes {
		t.Errorf("%d files and %d bytes wait, want %d and %d", f, b, files, bytes)
	}
}

// freeze holds up every call until thaw.
func freeze(remote *storagetest.Remote) (thaw func()) {
	thawed := make(chan struct{})
	remote.OnCall(func(ctx context.Context, _ storagetest.Call) error {
		select {
		case <-thawed:
		case <-ctx.Done():
		}
		return nil
	})
	return func() { close(thawed) }
}

func TestConformance(t *testing.T) {
	t.Run("PassingThrough", func(t *testing.T) {
		storagetest.Run(t, func(t *testing.T) storage.Rack {
			return start(t, t.TempDir(), storagetest.NewRemote())
		})
	})
	t.Run("Waiting", func(t *testing.T) {
		storagetest.Run(t, func(t *testing.T) storage.Rack {
			r, err := Open(t.TempDir(), storagetest.NewRemote())
			must(t, err)
			return r
		})
	})
}

func TestAHungRemoteCostsOneWaitAndThenCatchesUp(t *testing.T) {
	simulate(t, func(t *testing.T, r *Rack, remote *storagetest.Remote) {
		put(t, r, "old", "x")
		if len(remote.Files()) != 1 {
			t.Fatal("a write was not passed through")
		}
		thaw, began := freeze(remote), time.Now()
		for i := range 20 {
			put(t, r, fmt.Sprint("new/", i), "abc")
		}
		must(t, r.Remove(t.Context(), "old"))
		if waited := time.Since(began); waited != patience {
			t.Errorf("the writes waited %v", waited)
		}
		wantWaiting(t, r, 21, 60)

		thaw()
		synctest.Wait()
		wantWaiting(t, r, 0, 0)
		put(t, r, "later", "x")
		if files := remote.Files(); len(files) != 21 || files["old"] != nil || files["later"] == nil {
			t.Errorf("the remote has %q", files)
		}
	})
}

// sluggish takes a file at a stride every pause.
type sluggish struct {
	*storagetest.Remote
	pause time.Duration
}

func (s sluggish) Put(ctx context.Context, key string, r io.Reader) error {
	var taken bytes.Buffer
	for {
		if _, err := io.CopyN(&taken, r, stride); errors.Is(err, io.EOF) {
			return s.Remote.Put(ctx, key, &taken)
		} else if err != nil {
			return err
		}
		<-time.After(s.pause)
	}
}

func TestALargeFileIsAwaitedWhileItMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		remote := sluggish{storagetest.NewRemote(), patience - time.Second}
		r := start(t, t.TempDir(), remote)
		put(t, r, "large", strings.Repeat("x", 3*stride))
		if len(remote.Files()["large"]) != 3*stride {
			t.Error("Put returned before the remote had the file")
		}
	})
}

func TestACrowdOfWritersTakesTurnsAndAllPassThrough(t *testing.T) {
	simulate(t, func(t *testing.T, r *Rack, remote *storagetest.Remote) {
		var sending atomic.Int64
		remote.OnCall(func(context.Context, storagetest.Call) error {
			if sending.Add(1) > 2*width {
				t.Error("too many files are sent at once")
			}
			<-time.After(time.Second)
			sending.Add(-1)
			return nil
		})
		var writers sync.WaitGroup
		for i := range 10 * width {
			writers.Go(func() {
				if put(t, r, fmt.Sprint(i), "x"); remote.Files()[fmt.Sprint(i)] == nil {
					t.Errorf("write %d was not passed through", i)
				}
			})
		}
		writers.Wait()
	})
}

func TestARemovalCutsShortTheWriteBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		remote := sluggish{storagetest.NewRemote(), time.Second}
		remote.OnCall(func(_ context.Context, c storagetest.Call) error {
			if c.Op == "put" {
				t.Error("the file was sent to its end")
			}
			return nil
		})
		r := start(t, t.TempDir(), remote)
		go put(t, r, "large", strings.Repeat("x", 3*stride))
		synctest.Wait()
		must(t, r.Remove(t.Context(), "large"))
		wantWaiting(t, r, 0, 0)
	})
}

func TestFilesThatCannotBeWrittenHoldUpNoOther(t *testing.T) {
	simulate(t, func(t *testing.T, r *Rack, remote *storagetest.Remote) {
		refused := fmt.Errorf("%w: permission denied", storage.ErrDown)
		remote.OnCall(func(_ context.Context, c storagetest.Call) error {
			if strings.HasPrefix(c.Key, "closed/") {
				return refused
			}
			return nil
		})
		remote.SetDown(true)
		for i := range 2 * width {
			put(t, r, fmt.Sprint("closed/", i), "")
		}
		put(t, r, "open/1", "x")
		remote.SetDown(false)
		put(t, r, "open/2", "x")
		if remote.Files()["open/2"] == nil {
			t.Error("a write was not passed through")
		}
		<-time.After(roundLength)
		synctest.Wait()
		wantWaiting(t, r, 2*width, 0)
		if err := r.Drain(t.Context()); !errors.Is(err, refused) {
			t.Errorf("Drain: %v", err)
		}
	})
}

// backlog returns a spool's directory in which files wait.
func backlog(t testing.TB, n int) string {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, string(files)), 0o700))
	for i := range n {
		must(t, os.WriteFile(filepath.Join(dir, files.name(fmt.Sprint("event=e/", i))), []byte("x"), 0o600))
	}
	return dir
}

func TestABacklogSparesARemoteThatIsDownAndThenGoesSeveralAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const waiting, rounds = 200, 3
		var calls atomic.Int64
		remote := storagetest.NewRemote()
		remote.SetDown(true)
		remote.OnCall(func(context.Context, storagetest.Call) error { calls.Add(1); return nil })
		r := start(t, backlog(t, waiting), remote)
		<-time.After(rounds*roundLength - 1)
		if n := calls.Load(); n > rounds*(failuresPerRound+width) {
			t.Errorf("%d calls in %d rounds", n, rounds)
		}
		if !storage.Reachable(r, "event=e/1") || storage.Reachable(r, "sent") {
			t.Error("only what waits should be reachable")
		}

		remote.SetDown(false)
		remote.OnCall(func(context.Context, storagetest.Call) error { <-time.After(time.Second / 2); return nil })
		<-time.After(roundLength + waiting/width*time.Second)
		wantWaiting(t, r, 0, 0)
	})
}

// BenchmarkBacklog opens and drains a spool. The time for a file should not grow with their number.
func BenchmarkBacklog(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				dir := backlog(b, n)
				b.StartTimer()
				r, err := Open(dir, storagetest.NewRemote())
				must(b, err)
				must(b, r.Drain(b.Context()))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/file")
		})
	}
}
