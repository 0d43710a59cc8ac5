package storage

import (
	"context"
	"errors"

	"hyraxtube/internal/media"
)

// Room is the space on a rack's disks, whoever has used it.
type Room struct {
	Used, Free int64
	// Replicas is how many times over a file takes up its size.
	Replicas int
}

// RoomOf measures a rack, if it has a method Room.
func RoomOf(ctx context.Context, rack Rack) (Room, error) {
	if measured, ok := rack.(interface {
		Room(context.Context) (Room, error)
	}); ok {
		return measured.Room(ctx)
	}
	return Room{}, errors.ErrUnsupported
}

// EventFolder returns the folder of all that the server rack holds of an event.
func EventFolder(event media.EventID) string { return "event=" + string(event) }

// RemoveFolder removes every file in a folder. A rack that keeps empty folders
// has a method RemoveFolder, which removes those too.
func RemoveFolder(ctx context.Context, rack Rack, folder string) error {
	if whole, ok := rack.(interface{ RemoveFolder(string) error }); ok {
		return whole.RemoveFolder(folder)
	}
	for entry, err := range rack.List(ctx, folder) {
		if err == nil {
			err = rack.Remove(ctx, entry.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
