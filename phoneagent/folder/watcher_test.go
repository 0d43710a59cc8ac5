package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path string, size int) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, make([]byte, size), 0o600))
}

func TestSettling(t *testing.T) {
	root, now := t.TempDir(), time.Now()
	path := filepath.Join(root, "a", "clip")
	w := Watch(root, "")
	for i, step := range []struct {
		after         time.Duration
		size          int // to write first, if not 0
		news, settled bool
	}{
		{0, 1, true, false},
		{minQuiet / 2, 0, false, false},
		{minQuiet / 2, 0, true, true},
		{minQuiet, 2, true, false}, // a second burst, a second after the first
		{time.Second, 0, false, false},
		{time.Second, 0, true, true},
		{time.Second, 0, false, true},
	} {
		if step.size > 0 {
			write(t, path, step.size)
		}
		now = now.Add(step.after)
		news := slices.Contains(w.Poll(now), path)
		if seen, _ := w.Sighting(path); news != step.news || seen.Settled != step.settled {
			t.Fatalf("step %d: news %v, sighting %+v", i, news, seen)
		}
	}
}

func TestLargeFolder(t *testing.T) {
	const files = 5 * turnSize
	root, now := t.TempDir(), time.Now().Add(time.Hour)
	path := func(i int) string { return filepath.Join(root, fmt.Sprint(i)) }
	for i := range files {
		write(t, path(i), 1)
	}
	w := Watch(root, "")
	poll := func() []string {
		now = now.Add(time.Second)
		return w.Poll(now)
	}
	for range 5 {
		poll()
	}

	for i := range files {
		write(t, path(i), 2)
	}
	if n := len(poll()); n > turnSize {
		t.Errorf("one poll checked %d old files", n)
	}
	for range files/turnSize + 1 {
		poll()
	}
	for i := range files {
		if seen, _ := w.Sighting(path(i)); seen.Size != 2 {
			t.Fatalf("the edit of file %d was missed", i)
		}
	}

	write(t, path(files), 1)
	check(t, os.Remove(path(0)))
	check(t, os.Chtimes(root, now, now)) // in case the file system's clock has not ticked
	if news := poll(); !slices.Contains(news, path(files)) || !slices.Contains(news, path(0)) {
		t.Error("a new file and a deleted one were not news at once")
	}
}

func TestRootMayBeAFileThatComesLater(t *testing.T) {
	path := filepath.Join(t.TempDir(), "logs", "log.csv")
	w := Watch(path, "")
	w.Poll(time.Now())
	write(t, path, 1)
	if !slices.Contains(w.Poll(time.Now()), path) {
		t.Error("the file was not seen")
	}
}

func TestDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		then func(dir, file string) error
		want bool
	}{
		"present":         {func(_, _ string) error { return nil }, false},
		"the only file":   {func(_, file string) error { return os.Remove(file) }, true},
		"with its folder": {func(dir, _ string) error { return os.RemoveAll(dir) }, true},
		"a missing root":  {func(dir, _ string) error { return os.Rename(filepath.Dir(dir), filepath.Dir(dir)+"2") }, false},
		"an unmounted root": {func(dir, _ string) error {
			check(t, os.Rename(filepath.Dir(dir), filepath.Dir(dir)+"2"))
			return os.Mkdir(filepath.Dir(dir), 0o700)
		}, false},
		"a bare mount point": {func(dir, _ string) error {
			check(t, os.Rename(dir, dir+"2"))
			return os.Mkdir(dir, 0o700)
		}, false},
		"a link in its place": {func(dir, file string) error {
			check(t, os.Rename(file, dir+"2"))
			return os.Symlink(dir+"2", file)
		}, true},
	} {
		dir := filepath.Join(t.TempDir(), "DCIM", "card")
		file := filepath.Join(dir, "clip")
		write(t, file, 1)
		w := Watch(filepath.Dir(dir), "")
		home := w.HomeOf(file)
		check(t, c.then(dir, file))
		if got := w.Deleted(file, home); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
