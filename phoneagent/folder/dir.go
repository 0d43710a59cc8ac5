package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// coarseTime is FAT's: a folder can change again within it and keep its time.
	coarseTime = 2 * time.Second
	// relistEvery covers file systems that do not keep folders' times at all.
	relistEvery = 20 * time.Second
)

type dir struct {
	info    fs.FileInfo
	changed time.Time // when info was seen to change
	listed  time.Time // zero if the last listing failed
	subdirs []string
	files   []string
	visited int // the number of the last poll that reached it
}

// visit brings a folder, and those below it, up to date.
func (w *Watcher) visit(path string, info fs.FileInfo, now time.Time) {
	if os.SameFile(info, w.exclude) {
		return
	}
	d := w.dirs[path]
	if d == nil {
		d = &dir{}
		w.dirs[path] = d
	}
	if d.info == nil || StampOf(info) != StampOf(d.info) || info.Mode() != d.info.Mode() || identityOf(info) != identityOf(d.info) {
		d.changed = now
	}
	d.info, d.visited = info, w.polls
	if w.all || d.listed.Sub(d.changed) <= coarseTime || now.Sub(d.listed) >= relistEvery {
		w.list(path, d, now)
	}
	for _, sub := range d.subdirs {
		if info, err := os.Lstat(sub); err == nil && info.IsDir() {
			w.visit(sub, info, now)
		}
	}
}

// list reads a folder's names. What cannot be listed is out of sight.
func (w *Watcher) list(path string, d *dir, now time.Time) {
	entries, err := os.ReadDir(path)
	d.listed, d.subdirs = now, nil
	if err != nil {
		d.listed, entries = time.Time{}, nil
	}
	present := make(map[string]bool, len(entries))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			d.subdirs = append(d.subdirs, filepath.Join(path, name))
		case entry.Type().IsRegular():
			present[filepath.Join(path, name)] = true
		}
	}
	kept := d.files[:0]
	for _, file := range d.files {
		if present[file] && w.files[file] != nil {
			kept = append(kept, file)
			delete(present, file)
		} else {
			w.forget(file)
		}
	}
	for file := range present {
		kept = append(kept, file)
		w.check(file, now)
	}
	d.files = kept
}

// forgetUnvisited drops the folders that this poll did not reach.
func (w *Watcher) forgetUnvisited() {
	for path, d := range w.dirs {
		if d.visited != w.polls {
			for _, file := range d.files {
				w.forget(file)
			}
			delete(w.dirs, path)
		}
	}
}
