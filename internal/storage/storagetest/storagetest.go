// Package storagetest is the conformance suite that every server rack passes.
package storagetest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"hyraxtube/internal/storage"
)

const key = "event=e/videos/ab/item.mp4"

// Run checks the racks that open returns. Each must be empty.
func Run(t *testing.T, open func(*testing.T) storage.Rack) {
	for name, test := range map[string]func(*testing.T, storage.Rack){
		"ReadsAtAnyOffset":           readsAtAnyOffset,
		"Missing":                    missing,
		"FailedPutChangesNothing":    failedPutChangesNothing,
		"PutIsAtomic":                putIsAtomic,
		"Import":                     imports,
		"KeysStayInside":             keysStayInside,
		"List":                       lists,
		"SeveralBlocks":              severalBlocks,
		"OpenSeesTheLatest":          openSeesTheLatest,
		"PutsAndRemovesShareAFolder": putsAndRemovesShareAFolder,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, rack storage.Rack) string {
	t.Helper()
	f, err := rack.Open(t.Context(), key)
	must(t, err)
	defer f.Close()
	data, err := io.ReadAll(f)
	must(t, err)
	return string(data)
}

func readsAtAnyOffset(t *testing.T, rack storage.Rack) {
	for _, size := range []int{0, 1, 5000} {
		data := Noise(size)
		must(t, rack.Put(t.Context(), key, bytes.NewReader(data)))
		f, err := rack.Open(t.Context(), key)
		must(t, err)
		must(t, errors.Join(iotest.TestReader(f, data), f.Close()))
	}
}

func missing(t *testing.T, rack storage.Rack) {
	must(t, rack.Remove(t.Context(), key))
	must(t, rack.Put(t.Context(), key, strings.NewReader("x")))
	must(t, rack.Remove(t.Context(), key))
	if _, err := rack.Open(t.Context(), key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open after Remove: %v", err)
	}
}

func openSeesTheLatest(t *testing.T, rack storage.Rack) {
	for _, text := range []string{"first", "second", ""} {
		must(t, rack.Put(t.Context(), key, strings.NewReader(text)))
		if got := content(t, rack); got != text {
			t.Errorf("content = %q, want %q", got, text)
		}
	}
	must(t, rack.Remove(t.Context(), key))
	if _, err := rack.Open(t.Context(), key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open after Remove: %v", err)
	}
}

func putsAndRemovesShareAFolder(t *testing.T, rack storage.Rack) {
	var writers sync.WaitGroup
	defer writers.Wait()
	for _, key := range []string{key + "1", key + "2", key + "3"} {
		writers.Go(func() {
			for range 10 {
				if err := errors.Join(rack.Put(t.Context(), key, strings.NewReader("")), rack.Remove(t.Context(), key)); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func failedPutChangesNothing(t *testing.T, rack storage.Rack) {
	must(t, rack.Put(t.Context(), key, strings.NewReader("old")))
	cut := errors.New("cut")
	if err := rack.Put(t.Context(), key, io.MultiReader(strings.NewReader("new"), iotest.ErrReader(cut))); !errors.Is(err, cut) {
		t.Errorf("Put of a failing reader: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := rack.Put(ctx, key, strings.NewReader("new")); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled Put: %v", err)
	}
	if got := content(t, rack); got != "old" {
		t.Errorf("content = %q", got)
	}
}

func putIsAtomic(t *testing.T, rack storage.Rack) {
	const size = 100_000
	must(t, rack.Put(t.Context(), key, strings.NewReader(strings.Repeat("a", size))))
	var writers sync.WaitGroup
	defer writers.Wait()
	for _, letter := range []string{"b", "c", "d"} {
		writers.Go(func() {
			if err := rack.Put(t.Context(), key, iotest.HalfReader(strings.NewReader(strings.Repeat(letter, size)))); err != nil {
				t.Error(err)
			}
		})
	}
	for range 20 {
		if got := content(t, rack); got == "" || strings.Count(got, got[:1]) != size {
			t.Fatalf("read a mixed or partial file of %d bytes", len(got))
		}
	}
}

func imports(t *testing.T, rack storage.Rack) {
	path := filepath.Join(t.TempDir(), "upload")
	must(t, os.WriteFile(path, []byte("clip"), 0o600))
	must(t, rack.Import(t.Context(), key, path))
	must(t, os.Remove(path))
	if got := content(t, rack); got != "clip" {
		t.Errorf("content = %q", got)
	}
}

func keysStayInside(t *testing.T, rack storage.Rack) {
	for _, bad := range []string{"../outside", "/outside", "a/../../outside"} {
		if err := rack.Put(t.Context(), bad, strings.NewReader("x")); err == nil {
			t.Errorf("Put accepted %q", bad)
		}
	}
}

func lists(t *testing.T, rack storage.Rack) {
	files := map[string]int64{"event=e/index/part": 1, "event=e/videos/ab/item": 2, "event=ee/index/part": 0, "_catalog/hub": 3}
	for key, size := range files {
		must(t, rack.Put(t.Context(), key, bytes.NewReader(make([]byte, size))))
	}
	must(t, rack.Put(t.Context(), key, strings.NewReader("removed")))
	must(t, rack.Remove(t.Context(), key))
	for folder, want := range map[string]map[string]int64{
		".":       files,
		"event=e": {"event=e/index/part": 1, "event=e/videos/ab/item": 2},
		"event=f": {},
	} {
		got := map[string]int64{}
		for entry, err := range rack.List(t.Context(), folder) {
			must(t, err)
			got[entry.Key] = entry.Size
		}
		if !maps.Equal(got, want) {
			t.Errorf("List(%q) = %v, want %v", folder, got, want)
		}
	}
	for _, err := range rack.List(t.Context(), ".") {
		must(t, err)
		break // a list that went on would panic
	}
}
