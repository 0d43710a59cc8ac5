package spool

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

// mortal is a spool's local disk, in a process that is killed after some number of changes to it.
type mortal struct {
	storage.Rack
	left atomic.Int64
}

var errKilled = errors.New("killed")

func (m *mortal) Put(ctx context.Context, key string, r io.Reader) error {
	if m.left.Add(-1) < 0 {
		return errKilled
	}
	return m.Rack.Put(ctx, key, r)
}

func (m *mortal) Remove(ctx context.Context, key string) error {
	if m.left.Add(-1) < 0 {
		return errKilled
	}
	return m.Rack.Remove(ctx, key)
}

// flaky fails a share of the changes that it is asked for, before or after they take effect.
func flaky(seed uint64, share float64) func(context.Context, storagetest.Call) error {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(_ context.Context, c storagetest.Call) error {
		mu.Lock()
		defer mu.Unlock()
		if (c.Op == "put" || c.Op == "remove" || c.Op == "answer") && random.Float64() < share {
			return storage.ErrDown
		}
		return nil
	}
}

var modelKeys = []string{"a", "event=e/b", "event=e/b %2F.mp4"}

// contents returns each of the keys that a rack has, and checks its list against that.
func contents(t *rapid.T, rack storage.Rack) map[string]string {
	found, sizes := map[string]string{}, map[string]int64{}
	for _, key := range modelKeys {
		f, err := rack.Open(t.Context(), key)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		must(t, err)
		data, err := io.ReadAll(f)
		must(t, errors.Join(err, f.Close()))
		found[key], sizes[key] = string(data), int64(len(data))
	}
	listed := map[string]int64{}
	for entry, err := range rack.List(t.Context(), ".") {
		must(t, err)
		listed[entry.Key] = entry.Size
	}
	if !maps.Equal(listed, sizes) {
		t.Fatalf("listed %v, opened %q", listed, found)
	}
	return found
}

func TestWhatWasAcknowledgedSurvivesFailuresAndKills(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		dir, remote, model := outer.TempDir(), storagetest.NewRemote(), map[string]string{}
		var r *Rack
		stop := func() {}
		defer func() { stop() }()
		restart := func(t *rapid.T) {
			stop()
			var err error
			r, err = Open(dir, remote)
			must(t, err)
			local := &mortal{Rack: r.local}
			local.left.Store(rapid.Int64Range(0, 30).Draw(t, "changes before the kill"))
			r.local = local
			ctx, cancel := context.WithCancel(context.Background())
			var running sync.WaitGroup
			running.Go(func() { r.Run(ctx) })
			stop = func() { cancel(); running.Wait() }
		}
		restart(t)
		key := rapid.SampledFrom(modelKeys)
		t.Repeat(map[string]func(*rapid.T){
			"restart": restart,
			"weather": func(t *rapid.T) {
				remote.OnCall(flaky(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "share")))
				r.queue.newRound()
			},
			"put": func(t *rapid.T) {
				key, content := key.Draw(t, "key"), rapid.StringN(0, 4, -1).Draw(t, "content")
				if err := r.Put(t.Context(), key, strings.NewReader(content)); errors.Is(err, errKilled) {
					restart(t)
				} else {
					must(t, err)
					model[key] = content
				}
			},
			"remove": func(t *rapid.T) {
				key := key.Draw(t, "key")
				if err := r.Remove(t.Context(), key); errors.Is(err, errKilled) {
					restart(t)
					if _, stays := contents(t, r)[key]; stays { // as it may, since nothing was acknowledged
						return
					}
				} else {
					must(t, err)
				}
				delete(model, key)
			},
			"": func(t *rapid.T) {
				for _, rack := range []storage.Rack{r, At(dir, remote)} {
					if got := contents(t, rack); !maps.Equal(got, model) {
						t.Fatalf("%T has %q, want %q", rack, got, model)
					}
				}
			},
		})

		stop()
		remote.OnCall(nil)
		r, err := Open(dir, remote)
		must(t, err)
		must(t, r.Drain(t.Context()))
		if got := contents(t, remote); !maps.Equal(got, model) {
			t.Fatalf("the remote ends with %q, want %q", got, model)
		}
		for _, in := range []folder{files, tombstones} {
			if left, _ := os.ReadDir(dir + "/" + string(in)); len(left) > 0 {
				t.Fatalf("%v is left in %s", left, in)
			}
		}
	})
}
