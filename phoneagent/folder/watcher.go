// Package folder watches a folder tree by polling, because inotify misses what
// Android's camera writes.
//
// A poll costs one stat for each folder and a bounded number for files. Only a
// folder whose time has changed is listed again, and old files take turns to
// be checked for edits.
package folder

import (
	"io/fs"
	"os"
	"time"
)

const (
	// A file that changed within hotFor is checked on every poll.
	hotFor = time.Minute
	// turnSize is about how many of the other files one poll checks.
	turnSize = 128
)

// Watcher follows the regular files below a root. It passes over symbolic
// links and names that start with a dot, which include Android's .pending-*
// and .trashed-*. It is not safe for concurrent use.
type Watcher struct {
	root    string
	exclude fs.FileInfo
	dirs    map[string]*dir
	files   map[string]*file
	extra   map[string]bool // files to follow wherever they are

	queue []string        // files awaiting their turn
	hot   map[string]bool // files to check on every poll
	polls int
	all   bool // the next poll checks everything
	news  []string
}

// Watch returns a watcher of root, a folder or a single file, which need not
// exist yet. It never enters the folder exclude.
func Watch(root, exclude string) *Watcher {
	w := &Watcher{
		root: root, dirs: map[string]*dir{}, files: map[string]*file{},
		extra: map[string]bool{}, hot: map[string]bool{},
	}
	w.exclude, _ = os.Stat(exclude) // nil excludes nothing
	return w
}

// Add follows one more file, wherever it is and whatever its name.
func (w *Watcher) Add(path string) { w.extra[path] = true }

// Distrust makes the next poll list every folder and check every file.
func (w *Watcher) Distrust() { w.all = true }

// Poll returns the files that have appeared, changed, settled or gone out of
// sight since the last poll. A file may be named twice.
func (w *Watcher) Poll(now time.Time) []string {
	w.polls++
	w.news = nil
	if info, err := os.Stat(w.root); err == nil && info.IsDir() {
		w.visit(w.root, info, now)
	} else {
		w.check(w.root, now)
	}
	w.forgetUnvisited()
	for path := range w.extra {
		w.check(path, now)
	}
	for path := range w.hot {
		w.check(path, now)
	}
	if len(w.queue) == 0 || w.all {
		w.queue = w.queue[:0]
		for path := range w.files {
			w.queue = append(w.queue, path)
		}
	}
	turn := min(len(w.queue), turnSize)
	if w.all {
		turn = len(w.queue)
	}
	for _, path := range w.queue[:turn] {
		if w.files[path] != nil {
			w.check(path, now)
		}
	}
	w.queue, w.all = w.queue[turn:], false
	return w.news
}

// check looks at one file.
func (w *Watcher) check(path string, now time.Time) {
	stat := os.Lstat
	if path == w.root {
		stat = os.Stat // the owner named it, so it may be a link
	}
	info, err := stat(path)
	if err != nil || !info.Mode().IsRegular() {
		w.forget(path)
		return
	}
	f := w.files[path]
	if f == nil {
		f = &file{}
		w.files[path] = f
	}
	if f.observe(StampOf(info), now) {
		w.news = append(w.news, path)
	}
	if !f.Settled || now.Sub(info.ModTime()).Abs() < hotFor && len(w.hot) <= turnSize {
		w.hot[path] = true
	} else {
		delete(w.hot, path)
	}
}

func (w *Watcher) forget(path string) {
	if w.files[path] != nil {
		w.news = append(w.news, path)
	}
	delete(w.files, path)
	delete(w.hot, path)
}

// Sighting returns what was last seen of a file, if it is in sight.
func (w *Watcher) Sighting(path string) (Sighting, bool) {
	f := w.files[path]
	if f == nil {
		return Sighting{}, false
	}
	return f.Sighting, true
}
