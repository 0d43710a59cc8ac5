package ledger

import (
	"slices"

	"go.etcd.io/bbolt"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/folder"
)

// File returns the record of a path. One that has none is Missing.
func (l *Ledger) File(path string) File {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if f := l.files[path]; f != nil {
		return *f
	}
	return File{Path: path, Missing: true}
}

// Paths returns, sorted, the paths of the files that match and are not Missing.
// match must not use the ledger.
func (l *Ledger) Paths(match func(File) bool) []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	var paths []string
	for path, f := range l.files {
		if !f.Missing && match(*f) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Holders returns the paths of the files that have a digest.
func (l *Ledger) Holders(digest media.Digest) []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Clone(l.holders[digest])
}

// Record stores files. One that is Missing and was never shared is forgotten.
func (l *Ledger) Record(files ...File) error {
	return l.update(func(c *change) {
		for _, f := range files {
			if f.Missing && f.Was == (media.Digest{}) {
				c.forgotten = append(c.forgotten, f.Path)
			} else {
				c.files = append(c.files, f)
			}
		}
	})
}

// Choose asks the agent on a state directory, now or when it next runs, to
// share these versions of these files.
func Choose(dir string, choices map[string]folder.Stamp) error {
	return transact(dir, writing, func(tx *bbolt.Tx) error {
		for path, stamp := range choices {
			if err := put(tx.Bucket(choiceBucket), []byte(path), stamp); err != nil {
				return err
			}
		}
		return nil
	})
}

// Choices returns what Choose has asked for and TakeChoice has not yet taken.
func (l *Ledger) Choices() (choices map[string]folder.Stamp, err error) {
	err = l.view(func(tx *bbolt.Tx) error {
		choices, err = readChoices(tx)
		return err
	})
	return choices, err
}

// TakeChoice stores a file in place of the choice that named it.
func (l *Ledger) TakeChoice(f File) error {
	return l.update(func(c *change) {
		c.files = []File{f}
		c.more = func(tx *bbolt.Tx) error { return tx.Bucket(choiceBucket).Delete([]byte(f.Path)) }
	})
}

func readChoices(tx *bbolt.Tx) (map[string]folder.Stamp, error) {
	choices := map[string]folder.Stamp{}
	return choices, each(tx.Bucket(choiceBucket), func(path string, stamp folder.Stamp) { choices[path] = stamp })
}

// Imports returns the sensor logs that have been read, by path.
func (l *Ledger) Imports() (map[string]Import, error) {
	imports := map[string]Import{}
	return imports, l.view(func(tx *bbolt.Tx) error {
		return each(tx.Bucket(importBucket), func(path string, i Import) { imports[path] = i })
	})
}

// RecordImport notes that a sensor log has been read.
func (l *Ledger) RecordImport(path string, i Import) error {
	return l.update(func(c *change) {
		c.more = func(tx *bbolt.Tx) error { return put(tx.Bucket(importBucket), []byte(path), i) }
	})
}
