package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// eventsDir is where a phone's state directory has one directory for each event.
const eventsDir = "events"

// Place is a membership, and the directory of its ledger.
type Place struct {
	Dir string
	Membership
}

// DirOf returns the directory for an event of a hub's. Its name is a hash,
// because the id is the hub's word, and may be a path or another hub's event's.
func DirOf(state string, hub phonelink.Fingerprint, event media.EventID) string {
	sum := sha256.Sum256([]byte(string(hub) + "/" + string(event)))
	return filepath.Join(state, eventsDir, hex.EncodeToString(sum[:8]))
}

// Places returns the events that a phone has joined, including those that it
// has left. One that cannot be read gives an error, and hides no other.
func Places(state string) (places []Place, err error) {
	entries, err := os.ReadDir(filepath.Join(state, eventsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		p := Place{Dir: filepath.Join(state, eventsDir, entry.Name())}
		failure := transact(p.Dir, reading, func(tx *bbolt.Tx) error { return get(tx.Bucket(metaBucket), membershipKey, &p.Membership) })
		if failure == nil && p.Joined() {
			places = append(places, p)
		} else if !errors.Is(failure, ErrNotJoined) {
			err = errors.Join(err, failure)
		}
	}
	return places, err
}
