package ledger

import (
	"bytes"

	"go.etcd.io/bbolt"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/phoneagent/folder"
)

// Open opens, for reading, a file that holds a shared item and has not changed
// since it was hashed. If none can be read just now, it is media.ErrAway.
func (l *Ledger) Open(digest media.Digest) (*media.File, error) {
	if !l.Item(digest).Shared() {
		return nil, media.NoSuch("file")
	}
	for _, path := range l.Holders(digest) {
		f, err := media.OpenFile(path)
		if err != nil {
			continue
		}
		if known := l.File(path); known.Digest == digest && known.Stamp == folder.StampOf(f.Info) {
			return f, nil
		}
		_ = f.Close()
	}
	return nil, media.Errorf(media.ErrAway, "the file cannot be read just now")
}

// Hashes returns what a shared item's digest was made from.
func (l *Ledger) Hashes(digest media.Digest) (chunk.Hashes, error) {
	return l.blob(hashBucket, digest, "file")
}

// Preview returns a shared item's preview.
func (l *Ledger) Preview(digest media.Digest) ([]byte, error) {
	return l.blob(previewBucket, digest, "preview")
}

func (l *Ledger) blob(bucket []byte, digest media.Digest, what string) (data []byte, err error) {
	err = l.view(func(tx *bbolt.Tx) error {
		data = bytes.Clone(tx.Bucket(bucket).Get(digest[:]))
		return nil
	})
	if err == nil && len(data) == 0 {
		err = media.NoSuch(what)
	}
	return data, err
}
