//go:build unix

package folder

import (
	"io/fs"
	"syscall"
)

func identityOf(info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{Device: uint64(stat.Dev), Inode: stat.Ino} //nolint:unconvert // Dev's type differs between systems
}
