package backup

import (
	"context"
	"errors"
	"io/fs"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

var errUnclaimed = errors.New("the server rack has none of the hub's own files; is its disk mounted?")

// CheckOriginal reads all of an item's original from a rack, as Verify does, and
// returns what is wrong with that one file. The error is for what would fail any.
func CheckOriginal(ctx context.Context, rack storage.Rack, it media.Item) (fault, err error) {
	fault, err = blame(ctx, rack, originalOf(it).verify(ctx, rack))
	if errors.Is(fault, fs.ErrNotExist) {
		if holder, err := holderOf(ctx, rack); holder == "" {
			return nil, errors.Join(errUnclaimed, err)
		}
	}
	return fault, err
}
