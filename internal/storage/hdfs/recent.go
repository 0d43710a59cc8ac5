package hdfs

import (
	"slices"
	"sync"
	"time"
)

const (
	// fresh is how long the NameNode's word on a file is trusted by Open, and so
	// how long another process's change to it can go unseen.
	fresh     = 2 * time.Second
	maxRecent = 256
)

// recent keeps the readers of closed files, because a player asks for one range
// after another. They hold no connection to a DataNode.
type recent struct {
	mu      sync.Mutex
	readers []*reader // the last one was used last
	changes uint64    // how often forget has been called
}

// take returns a fresh reader of a file or nil, and a mark to give to keep.
func (c *recent) take(name string) (*reader, uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(func(rd *reader) bool { return time.Since(rd.located) > fresh })
	for i, rd := range slices.Backward(c.readers) {
		if rd.name == name {
			c.readers = slices.Delete(c.readers, i, i+1)
			return rd, c.changes
		}
	}
	return nil, c.changes
}

// keep takes a reader over, unless its file may have changed since the mark.
func (c *recent) keep(rd *reader, mark uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if mark != c.changes || len(c.readers) == maxRecent {
		rd.close()
		return
	}
	c.readers = append(c.readers, rd)
}

func (c *recent) forget(changed func(*reader) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes++
	c.drop(changed)
}

func (c *recent) drop(which func(*reader) bool) {
	c.readers = slices.DeleteFunc(c.readers, func(rd *reader) bool {
		if !which(rd) {
			return false
		}
		rd.close()
		return true
	})
}
