package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Home identifies the folder that a file was seen in, and the root that was
// being watched. After an unmount another folder, an empty one, stands at the
// same path.
type Home struct {
	Folder identity `json:"folder,omitzero"`
	Root   identity `json:"root,omitzero"`
}

type identity struct {
	Device uint64 `json:"device,omitempty"`
	Inode  uint64 `json:"inode,omitempty"`
}

func identify(dir string) (identity, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return identity{}, err
	}
	return identityOf(info), nil
}

// HomeOf returns the home of the file at path.
func (w *Watcher) HomeOf(path string) (home Home) {
	home.Folder, _ = identify(filepath.Dir(path)) // a zero identity matches no folder
	home.Root, _ = identify(w.root)
	return home
}

// Deleted reports whether a file last seen in home is certainly no longer at
// path. It is false while its folder is unreadable or unmounted, and while the
// root is missing.
func (w *Watcher) Deleted(path string, home Home) bool {
	if info, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err == nil && !info.Mode().IsRegular()
	}
	parent, err := os.Open(filepath.Dir(path))
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) && w.folderDeleted(filepath.Dir(path), home)
	}
	defer parent.Close()
	names, _ := parent.Readdirnames(1)
	return len(names) > 0 || w.HomeOf(path).Folder == home.Folder
}

// folderDeleted reports whether a missing folder was removed from below the
// root, as against going away with the root or with its file system.
func (w *Watcher) folderDeleted(dir string, home Home) bool {
	below, _ := filepath.Rel(w.root, dir)
	if root, err := identify(w.root); err != nil || root != home.Root || !filepath.IsLocal(below) {
		return false
	}
	for {
		dir = filepath.Dir(dir)
		if above, err := identify(dir); !errors.Is(err, fs.ErrNotExist) {
			return err == nil && above.Device == home.Folder.Device
		}
	}
}
