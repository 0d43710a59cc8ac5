package hub

import (
	"context"

	"hyraxtube/internal/backup"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

// measure returns the rack's room, less what waits in the spool to take some of it.
func (r *serverRack) measure(ctx context.Context) (storage.Room, error) {
	room, err := storage.RoomOf(ctx, r.direct)
	if r.spool != nil {
		_, waiting := r.spool.Waiting()
		taken := min(waiting*int64(room.Replicas), room.Free)
		if r.spool.Full() { // of a quota, which the measure leaves out
			taken = room.Free
		}
		room.Used, room.Free = room.Used+taken, room.Free-taken
	}
	return room, err
}

// check reads an item's copy from the rack itself, and not from its cache.
func (r *serverRack) check(ctx context.Context, it media.Item) (fault, err error) {
	return backup.CheckOriginal(ctx, r.stored, it)
}

// scratch returns an error unless the cache's disk can spare some bytes.
func (d *data) scratch(bytes int64) error { return disk.CheckRoom(d.path(cacheDir), bytes) }
