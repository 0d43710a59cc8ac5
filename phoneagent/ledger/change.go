package ledger

import (
	"errors"
	"slices"

	"go.etcd.io/bbolt"

	"hyraxtube/internal/media"
)

// change is one transaction's writes.
type change struct {
	membership *Membership
	counters   counters
	files      []File
	forgotten  []string // paths
	items      []Item
	more       func(*bbolt.Tx) error // writes what is not kept in memory
}

// enter puts an item at the head of the feed.
func (c *change) enter(it Item) {
	c.counters.Head++
	it.Entry.Seq = c.counters.Head
	c.items = append(c.items, it)
}

// update has plan describe a change from the present state, and makes it on
// disk and then in memory.
func (l *Ledger) update(plan func(*change)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := change{counters: l.counters}
	plan(&c)
	if c.membership == nil && c.more == nil && len(c.files)+len(c.forgotten)+len(c.items) == 0 {
		return nil
	}
	if err := transact(l.dir, writing, c.write); err != nil {
		return err
	}
	l.head.Set(c.counters.Head)
	l.counters = c.counters
	l.apply(c)
	return nil
}

func (l *Ledger) view(do func(*bbolt.Tx) error) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return transact(l.dir, reading, do)
}

func (c *change) write(tx *bbolt.Tx) error {
	errs := []error{put(tx.Bucket(metaBucket), countersKey, c.counters)}
	if c.membership != nil {
		errs = append(errs, put(tx.Bucket(metaBucket), membershipKey, c.membership))
	}
	for _, path := range c.forgotten {
		errs = append(errs, tx.Bucket(fileBucket).Delete([]byte(path)))
	}
	for _, f := range c.files {
		errs = append(errs, put(tx.Bucket(fileBucket), []byte(f.Path), f))
	}
	for _, it := range c.items {
		key := it.Entry.Digest[:]
		errs = append(errs, put(tx.Bucket(itemBucket), key, it))
		if !it.Shared() {
			errs = append(errs, tx.Bucket(hashBucket).Delete(key), tx.Bucket(previewBucket).Delete(key))
		}
	}
	if c.more != nil {
		errs = append(errs, c.more(tx))
	}
	return errors.Join(errs...)
}

func (l *Ledger) apply(c change) {
	if c.membership != nil {
		l.membership = *c.membership
	}
	for _, path := range c.forgotten {
		l.unlist(path)
	}
	for _, f := range c.files {
		l.unlist(f.Path)
		l.files[f.Path] = &f
		if f.Hashed() {
			l.holders[f.Digest] = append(l.holders[f.Digest], f.Path)
		}
	}
	for _, it := range c.items {
		l.items[it.Entry.Digest] = &it
	}
}

func (l *Ledger) unlist(path string) {
	if f := l.files[path]; f != nil && f.Hashed() {
		l.holders[f.Digest] = slices.DeleteFunc(l.holders[f.Digest], func(p string) bool { return p == path })
	}
	delete(l.files, path)
}

// item returns the zero Item for a digest that was never offered.
func (l *Ledger) item(digest media.Digest) Item {
	if it := l.items[digest]; it != nil {
		return *it
	}
	return Item{}
}
