package studio

import (
	"container/list"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hyraxtube/internal/media"
)

// Within the shelf's folder, workDir holds what is being made, and fontsDir an index of the machine's fonts.
const workDir, fontsDir = "work", "fonts"

// shelf is a folder of finished renditions, from which the longest unwatched
// go to keep it within a budget. Its methods are not safe for concurrent use.
type shelf struct {
	dir          string
	budget, used int64
	order        list.List // of shelved, the latest at the back
	byItem       map[media.ItemID]map[string]*list.Element
}

type shelved struct {
	key  string
	size int64
}

func itemOf(key string) media.ItemID {
	id, _, _ := strings.Cut(key, ".")
	return media.ItemID(id)
}

// openShelf takes up the renditions in dir, and removes unfinished ones.
func openShelf(dir string, budget int64) (*shelf, error) {
	err := errors.Join(os.RemoveAll(filepath.Join(dir, workDir)), os.MkdirAll(dir, 0o700))
	entries, listErr := os.ReadDir(dir)
	if err = errors.Join(err, listErr); err != nil {
		return nil, fmt.Errorf("open the renditions' folder: %w", err)
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	s := &shelf{dir: dir, budget: budget, byItem: map[media.ItemID]map[string]*list.Element{}}
	for _, info := range files {
		s.list(info)
	}
	return s, s.trim()
}

// workspace returns a new folder from which add can take a file. Unlike the
// other methods it may be called at any time.
func (s *shelf) workspace() (string, error) {
	work := filepath.Join(s.dir, workDir)
	if err := os.MkdirAll(work, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(work, "")
}

// add moves a file, which is synced and named by its key, to the shelf.
func (s *shelf) add(path string) error {
	info, err := os.Stat(path)
	if err == nil {
		err = os.Rename(path, filepath.Join(s.dir, info.Name()))
	}
	if err != nil {
		return err
	}
	s.list(info)
	return s.trim()
}

func (s *shelf) list(info fs.FileInfo) {
	id := itemOf(info.Name())
	if s.byItem[id] == nil {
		s.byItem[id] = map[string]*list.Element{}
	}
	s.byItem[id][info.Name()] = s.order.PushBack(shelved{info.Name(), info.Size()})
	s.used += info.Size()
}

// trim spares the latest, which someone is waiting for.
func (s *shelf) trim() (err error) {
	for s.used > s.budget && s.order.Len() > 1 && err == nil {
		err = s.remove(s.order.Front())
	}
	return err
}

// open fails with fs.ErrNotExist if the rendition is not on the shelf.
func (s *shelf) open(key string) (*media.File, error) {
	e := s.byItem[itemOf(key)][key]
	if e == nil {
		return nil, fs.ErrNotExist
	}
	s.order.MoveToBack(e)
	file, err := media.OpenFile(filepath.Join(s.dir, key))
	if errors.Is(err, fs.ErrNotExist) { // someone cleared the folder
		err = errors.Join(err, s.remove(e))
	}
	return file, err
}

func (s *shelf) items() []media.ItemID { return slices.Collect(maps.Keys(s.byItem)) }

func (s *shelf) erase(id media.ItemID) (err error) {
	for _, e := range s.byItem[id] {
		err = errors.Join(err, s.remove(e))
	}
	return err
}

// remove lets those who have the file open finish.
func (s *shelf) remove(e *list.Element) error {
	file := e.Value.(shelved)
	if err := os.Remove(filepath.Join(s.dir, file.key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	id := itemOf(file.key)
	s.order.Remove(e)
	s.used -= file.size
	if delete(s.byItem[id], file.key); len(s.byItem[id]) == 0 {
		delete(s.byItem, id)
	}
	return nil
}
