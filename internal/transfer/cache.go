package transfer

import (
	"container/list"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"hyraxtube/internal/media"
)

// maxIdle bounds the memory of pulls that hold next to nothing on disk.
const maxIdle = 512

// cache holds one pull for each item. Those that nobody is reading are evicted,
// the longest unread first, to stay within a budget.
type cache struct {
	dir    string
	budget int64

	mu      sync.Mutex // guards what follows, and each pull's readers, file and idle
	pulls   map[media.ItemID]*pull
	idle    list.List // of idlePull, the latest at the back
	idleSum int64
}

type idlePull struct {
	*pull
	size int64
}

func newCache(dir string, budget int64) *cache {
	return &cache{dir: dir, budget: budget, pulls: map[media.ItemID]*pull{}}
}

// acquire returns an item's pull, with its file open until release.
func (c *cache) acquire(it media.Item) (*pull, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, create := c.pulls[it.ID], 0
	if p == nil {
		// The name is new each time: a discarded pull may still have readers.
		p, create = newPull(it, filepath.Join(c.dir, rand.Text())), os.O_CREATE
	}
	if p.readers == 0 {
		file, err := os.OpenFile(p.path, os.O_RDWR|create, 0o600)
		if err != nil {
			c.drop(p)
			return nil, err
		}
		p.file = file
		c.wake(p)
	}
	p.readers++
	c.pulls[it.ID] = p
	return p, nil
}

func (c *cache) release(p *pull) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.readers--; p.readers > 0 {
		return
	}
	_ = p.file.Close() // it is only a cache, and is never synced
	if c.pulls[p.item.ID] != p {
		c.drop(p)
		return
	}
	size := p.heldBytes()
	p.idle, c.idleSum = c.idle.PushBack(idlePull{p, size}), c.idleSum+size
	for c.idleSum > c.budget || c.idle.Len() > maxIdle {
		c.drop(c.idle.Front().Value.(idlePull).pull)
	}
}

// discard takes an item's pull out of the cache. If why is not nil, those who
// are reading it fail with that; otherwise they may finish.
func (c *cache) discard(id media.ItemID, why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.pulls[id]; p != nil {
		if why != nil {
			p.fail(why)
		}
		c.drop(p)
	}
}

// wake takes p off the idle list.
func (c *cache) wake(p *pull) {
	if p.idle != nil {
		c.idleSum -= c.idle.Remove(p.idle).(idlePull).size
		p.idle = nil
	}
}

// drop forgets p, and removes its file unless that is in use.
func (c *cache) drop(p *pull) {
	c.wake(p)
	if c.pulls[p.item.ID] == p {
		delete(c.pulls, p.item.ID)
	}
	if p.readers == 0 {
		_ = os.Remove(p.path) // at worst it stays until the next start
	}
}
