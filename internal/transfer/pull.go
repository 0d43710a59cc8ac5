package transfer

import (
	"container/list"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

var buffers = sync.Pool{New: func() any { return new([chunk.Size]byte) }}

// pull is what has arrived, and is arriving, of one original from phones.
type pull struct {
	item media.Item // of which only the id and the original are sure to be current
	path string     // of a sparse file, with each chunk in its place

	// The cache's mutex guards these three.
	readers int
	file    *os.File // open while there are readers
	idle    *list.Element

	hashing chan struct{} // holds a token while hashes is looked for or fetched
	hashes  chunk.Hashes  // set once, before any chunk is held or kept

	mu      sync.Mutex // guards what follows, and what a Reader says that it guards
	chunks  []state
	held    int64           // how many of them are held or kept
	stubs   map[int64]stub  // by chunk
	shunned []media.PhoneID // those that have failed to supply it, the latest last
	err     error           // why nothing more may be read
	changed chan struct{}   // closed and replaced when any of those changes
}

func newPull(it media.Item, path string) *pull {
	return &pull{
		item: it, path: path, chunks: slices.Repeat([]state{missing}, int(chunk.Count(it.Size))),
		stubs: map[int64]stub{}, hashing: make(chan struct{}, 1), changed: make(chan struct{}),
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

// needHashes fetches the chunk hashes, once for all readers.
func (p *pull) needHashes(ctx context.Context, from Source) error {
	select {
	case p.hashing <- struct{}{}:
		defer func() { <-p.hashing }()
	case <-ctx.Done():
		return unsupplied(ctx.Err())
	}
	if p.hashes != nil {
		return nil
	}
	hashes, err := from.Hashes(ctx)
	if err != nil {
		return unsupplied(err)
	}
	if err := p.beginLedger(hashes); err != nil {
		return fmt.Errorf("keep the chunk hashes: %w", err)
	}
	p.hashes = hashes
	return nil
}

// keep takes in a chunk that has come from a phone, if it is the right one.
func (p *pull) keep(i int64, data []byte) error {
	p.mu.Lock()
	delete(p.stubs, i)
	p.mu.Unlock()
	if err := p.hashes.Check(i, data); err != nil {
		return unsupplied(err)
	}
	if _, err := p.file.WriteAt(data, i*chunk.Size); err != nil {
		return fmt.Errorf("keep a chunk: %w", err)
	}
	p.tick(i)
	p.update(func() { p.chunks[i], p.held = held, p.held+1 })
	return nil
}
