package hdfs

import (
	"context"

	"hyraxtube/internal/storage"
)

// Room serves storage.RoomOf with the NameNode's figures for the whole cluster.
// They take no account of a quota on the rack's folder.
func (r *Rack) Room(ctx context.Context) (room storage.Room, err error) {
	c := r.call(ctx)
	defer c.end()
	err = c.do(func(s *session) error {
		defaults, err := s.ServerDefaults()
		if err != nil {
			return err
		}
		fs, err := s.StatFs()
		room = storage.Room{Used: int64(fs.Used), Free: int64(fs.Remaining), Replicas: max(defaults.Replication, MinReplicas)}
		return err
	})
	return room, r.explain(r.location.root, err)
}
