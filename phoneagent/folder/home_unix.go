//go:build unix

package folder

import (
	"io/fs"
	"syscall"
)

func homeOf(info fs.FileInfo) Home {
	stat := info.Sys().(*syscall.Stat_t)
	return Home{Device: uint64(stat.Dev), Inode: stat.Ino} //nolint:unconvert // Dev's type differs between systems
}
