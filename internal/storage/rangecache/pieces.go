package rangecache

import (
	"container/list"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	pieceSize = 128 << 10
	diskBlock = 4 << 10 // what a file's size is rounded up to
	nobody    = 0       // is no reader's id
)

func count(size int64) int64         { return (size + pieceSize - 1) / pieceSize }
func length(index, size int64) int64 { return min(pieceSize, size-index*pieceSize) }

// piece is a stretch of a file, in a local file of its own.
type piece struct {
	file    *file
	index   int64
	serial  int64         // names the local file, and is never used again
	arrived chan struct{} // closed once it is on disk, or will not be
	err     error         // of the rack, set before that

	firstReader int64
	cost        int64 // the bytes of the budget that it has taken
	shelf       *shelf
	place       *list.Element
}

// shelf holds pieces that are on disk, the least recently used in front.
type shelf struct {
	list.List
	cost int64
}

// shelve moves p to the back of a shelf, or with nil off all.
func (p *piece) shelve(s *shelf) {
	if p.shelf != nil {
		p.shelf.Remove(p.place)
		p.shelf.cost -= p.cost
	}
	if p.shelf, p.place = s, nil; s != nil {
		p.place = s.PushBack(p)
		s.cost += p.cost
	}
}

// pieces is what the cache holds. A piece is cold until a second reader wants
// it, and cold ones are evicted first, so a long download flushes only those.
type pieces struct {
	dir        string
	budget     int64
	complaints rate.Sometimes

	mu        sync.Mutex // guards what follows, each file and piece, and each reader's parked
	files     map[string]*file
	barred    map[string]bool // keys that are being written
	hot, cold shelf
	used      int64 // by both, and by pieces that are being stored
	serial    int64
}

func newPieces(dir string, budget int64) *pieces {
	return &pieces{
		dir: dir, budget: budget, complaints: rate.Sometimes{Interval: time.Minute},
		files: map[string]*file{}, barred: map[string]bool{},
	}
}

func (c *pieces) path(p *piece) string { return filepath.Join(c.dir, strconv.FormatInt(p.serial, 10)) }

// find returns a piece that is on disk or on its way. If there was none, the
// caller has claimed it, and must store or abandon it.
func (c *pieces) find(f *file, index, reader int64) (p *piece, claimed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch p = f.pieces[index]; {
	case p == nil:
		c.serial++
		p = &piece{file: f, index: index, serial: c.serial, arrived: make(chan struct{}), firstReader: reader}
		f.pieces[index] = p
		return p, true
	case p.shelf == nil || reader == nobody:
	case p.firstReader == nobody || p.firstReader == reader:
		p.firstReader = reader
		p.shelve(p.shelf)
	default:
		// A quarter is left for new pieces to prove themselves in.
		for p.shelve(&c.hot); c.hot.cost > c.budget/4*3; {
			c.hot.Front().Value.(*piece).shelve(&c.cold)
		}
	}
	return p, false
}

// missing returns the end of the run of pieces after index, and short of limit, that nobody has.
func (c *pieces) missing(f *file, index, limit int64) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	for index++; index < limit && f.pieces[index] == nil; {
		index++
	}
	return index
}

// store puts a claimed piece on disk, if there is room and the disk takes it.
func (c *pieces) store(p *piece, data []byte) {
	if !c.reserve(p, (int64(len(data))+diskBlock-1)/diskBlock*diskBlock) {
		c.abandon(p, nil)
		return
	}
	err := os.WriteFile(c.path(p), data, 0o600)
	if err != nil {
		c.complain(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(p.arrived)
	if err != nil || p.file.retired {
		c.drop(p)
		return
	}
	p.shelve(&c.cold)
	p.file.stored++
}

// reserve evicts until a piece fits, and reports whether it does.
func (c *pieces) reserve(p *piece, cost int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.file.retired {
		return false
	}
	for c.used+cost > c.budget {
		if c.cold.Len() == 0 {
			return false
		}
		c.drop(c.cold.Front().Value.(*piece))
	}
	p.cost, c.used = cost, c.used+cost
	return true
}

// abandon gives up a claim. Those who wait for the piece fail with err, or if that is nil fetch it themselves.
func (c *pieces) abandon(p *piece, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.err = err
	c.drop(p)
	close(p.arrived)
}

// read fills data from a piece that has arrived, and reports whether it could.
func (c *pieces) read(p *piece, data []byte, offset int64) bool {
	f, err := os.Open(c.path(p))
	if err == nil {
		_, err = f.ReadAt(data, offset)
		_ = f.Close() // it was only read
	}
	if err == nil {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.shelf != nil { // else it was evicted meanwhile, or never stored
		c.complain(err)
		c.drop(p)
	}
	return false
}

// drop forgets a piece. Its file goes under the lock, so that its room is never given out early.
func (c *pieces) drop(p *piece) {
	if p.cost > 0 {
		_ = os.Remove(c.path(p)) // at worst it stays until the next start
	}
	if p.shelf != nil {
		p.file.stored--
	}
	p.shelve(nil)
	c.used -= p.cost
	delete(p.file.pieces, p.index)
	c.forgetIfUnused(p.file)
}

func (c *pieces) complain(err error) {
	c.complaints.Do(func() { slog.Warn("the cache's disk failed; reading from the server rack instead", "err", err) })
}
