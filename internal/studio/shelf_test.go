package studio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShelf(t *testing.T) {
	dir := t.TempDir()
	s := must(openShelf(dir, 30))
	add := func(key string, size int) {
		t.Helper()
		path := filepath.Join(must(s.workspace()), key)
		if err := errors.Join(os.WriteFile(path, make([]byte, size), 0o600), s.add(path)); err != nil {
			t.Fatal(err)
		}
	}
	holds := func(want string) {
		t.Helper()
		if got := strings.Join(must(fs.Glob(os.DirFS(dir), "*.*")), " "); got != want || s.order.Len() != len(strings.Fields(want)) {
			t.Fatalf("the folder has %q and the shelf %d, want %q", got, s.order.Len(), want)
		}
	}
	add("a.full", 10)
	add("b.full", 10)
	add("a.low", 10)
	_ = must(s.open("a.full")).Close()
	add("c.full", 10)
	holds("a.full a.low c.full")

	unfinished := must(s.workspace())
	s = must(openShelf(dir, 30))
	if _, err := os.Stat(unfinished); err == nil {
		t.Error("unfinished work outlived a restart")
	}
	if err := s.erase("a"); err != nil {
		t.Fatal(err)
	}
	holds("c.full")
	add("d.full", 100)
	holds("d.full")

	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if _, err := s.open("d.full"); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	add("d.full", 10)
	holds("d.full")
}
