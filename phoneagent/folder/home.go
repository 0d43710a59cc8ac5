package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Home identifies the folder that a file was seen in. After an unmount another
// folder, an empty one, stands at the same path.
type Home struct {
	Device uint64 `json:"device,omitempty"`
	Inode  uint64 `json:"inode,omitempty"`
}

// HomeOf returns the identity of the folder that holds path.
func HomeOf(path string) Home {
	info, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return Home{}
	}
	return homeOf(info)
}

// Deleted reports whether a file last seen in home is certainly no longer at
// path. It is false while its folder is unreadable, missing or unmounted.
func Deleted(path string, home Home) bool {
	if info, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err == nil && !info.Mode().IsRegular()
	}
	parent, err := os.Open(filepath.Dir(path))
	if err != nil {
		return false
	}
	defer parent.Close()
	names, _ := parent.Readdirnames(1)
	return len(names) > 0 || HomeOf(path) == home
}
