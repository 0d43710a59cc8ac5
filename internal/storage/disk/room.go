package disk

import (
	"fmt"
	"syscall"

	"hyraxtube/internal/media"
)

// maxReserve bounds the fiftieth of a disk that uploads leave for the catalog.
const maxReserve = 1 << 30

// CheckRoom returns media.ErrFull unless a directory's disk can spare n bytes.
func CheckRoom(dir string, n int64) error {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(dir, &fs); err != nil {
		return fmt.Errorf("measure the free space in %s: %w", dir, err)
	}
	free, size := int64(fs.Bavail*uint64(fs.Bsize)), int64(fs.Blocks*uint64(fs.Bsize))
	if n > free-min(size/50, maxReserve) {
		return media.Errorf(media.ErrFull, "the hub has no room for this file; tell the organiser")
	}
	return nil
}
