package transfer

import (
	"container/list"
	"os"
	"sync"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// The states of a chunk.
const (
	missing byte = iota
	coming       // a reader has asked the phone for it
	held         // checked, and in the file
)

// pull is what has arrived, and is arriving, of one original from its phone.
type pull struct {
	item media.Item
	path string // of a sparse file, with each chunk in its place

	// The cache's mutex guards these three.
	readers int
	file    *os.File // open while there are readers
	idle    *list.Element

	hashing chan struct{} // holds a token while hashes is read or fetched
	hashes  chunk.Hashes

	mu      sync.Mutex // guards what follows, and the err of each Reader
	chunks  []byte
	held    int64         // how many of them are
	err     error         // why nothing more may be read
	changed chan struct{} // closed and replaced when any of those changes
}

func newPull(it media.Item, path string) *pull {
	return &pull{
		item: it, path: path, chunks: make([]byte, chunk.Count(it.Size)),
		hashing: make(chan struct{}, 1), changed: make(chan struct{}),
	}
}

// update runs change under the lock, and wakes those who are waiting.
func (p *pull) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *pull) heldChunks() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held
}

func (p *pull) isWhole() bool { return p.heldChunks() == chunk.Count(p.item.Size) }

// nextRun chooses what a reader asks the phone for: the first stretch of
// missing chunks from at, the one that it needs now, to window chunks on, and
// short of end. It waits until the stretch is half a window long, unless that
// cannot happen or the reader is blocked, so that requests are few and large.
func nextRun(chunks []byte, at, window, end int64) (first, last int64) {
	horizon := min(at+window, end)
	first = at
	for first < horizon && chunks[first] != missing {
		first++
	}
	last = first
	for last < horizon && chunks[last] == missing {
		last++
	}
	canGrow := last == horizon && horizon < end
	if first > at && canGrow && last-first < window/2 {
		return first, first
	}
	return first, last
}
