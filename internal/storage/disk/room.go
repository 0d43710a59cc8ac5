package disk

import (
	"context"
	"fmt"
	"syscall"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// maxReserve bounds the fiftieth of a disk that uploads leave for the catalog.
const maxReserve = 1 << 30

// CheckRoom returns media.ErrFull unless a directory's disk can spare n bytes.
func CheckRoom(dir string, n int64) error {
	room, err := measure(dir)
	if err != nil {
		return err
	}
	if n > room.Free {
		return media.Errorf(media.ErrFull, "the hub has no room for this file; tell the organiser")
	}
	return nil
}

// Room serves storage.RoomOf.
func (r *Rack) Room(context.Context) (storage.Room, error) { return measure(r.root) }

// measure does not count the reserve as free.
func measure(dir string) (storage.Room, error) {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(dir, &fs); err != nil {
		return storage.Room{}, fmt.Errorf("measure the free space in %s: %w", dir, err)
	}
	bytes := func(blocks uint64) int64 { return int64(blocks * uint64(fs.Bsize)) }
	free := max(bytes(fs.Bavail)-min(bytes(fs.Blocks)/50, maxReserve), 0)
	return storage.Room{Used: bytes(fs.Blocks - fs.Bfree), Free: free, Replicas: 1}, nil
}
