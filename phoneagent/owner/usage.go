package owner

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// usageFile holds one number. It is overwritten in place and never synced,
// which is cheap enough to do in the middle of a transfer and survives a kill.
const usageFile = "data-used"

// Used returns the bytes that the agents on a state directory have moved.
func Used(state string) (int64, error) {
	data, err := os.ReadFile(filepath.Join(state, usageFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil || len(data) != 8 {
		return 0, err
	}
	return max(int64(binary.BigEndian.Uint64(data)), 0), nil
}

// Spend adds to what Used returns, and returns the sum.
func Spend(state string, bytes int64) (int64, error) {
	return recount(state, func(used int64) int64 { return used + bytes })
}

// ResetUsed starts the count again.
func ResetUsed(state string) error {
	_, err := recount(state, func(int64) int64 { return 0 })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func recount(state string, next func(int64) int64) (used int64, err error) {
	err = locked(state, usageFile, func(path string) (err error) {
		if used, err = Used(state); err != nil {
			return err
		}
		used = next(used)
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(binary.Write(f, binary.BigEndian, used), f.Close())
	})
	return used, err
}
