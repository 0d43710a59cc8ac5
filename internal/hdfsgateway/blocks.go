package hdfsgateway

import (
	"maps"
	"sync"
	"time"
)

// afterlife is how long a block can be read once it is no longer reported. A
// client keeps a file's blocks from when it opened it, and meanwhile the file
// may be replaced by a server copy, or by a log that has grown.
const afterlife = 10 * time.Minute

// blockTable says where each of a node's blocks lies on its phone.
type blockTable struct {
	mu    sync.Mutex // guards spans
	spans map[uint64]span
}

// span is the part of some content that is one block.
type span struct {
	block
	content *content
	offset  int64
	retired time.Time // zero while it is reported
}

func (t *blockTable) add(c *content, offset int64, blocks []block) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.spans == nil {
		t.spans = map[uint64]span{}
	}
	for _, b := range blocks {
		t.spans[b.ID] = span{block: b, content: c, offset: offset}
		offset += int64(b.Size)
	}
}

// find returns a block that can be read.
func (t *blockTable) find(b block) (span, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s, ok := t.spans[b.ID]
	return s, ok && s.Stamp == b.Stamp
}

// keyOf returns the key of a block's file, whatever stamp the block has been given since.
func (t *blockTable) keyOf(id uint64) (key string, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s, found := t.spans[id]; found {
		return s.content.key, true
	}
	return "", false
}

// holds reports whether all of some blocks are reported.
func (t *blockTable) holds(blocks []block) bool {
	for _, b := range blocks {
		if s, ok := t.find(b); !ok || !s.retired.IsZero() {
			return false
		}
	}
	return true
}

// all returns the blocks that are reported.
func (t *blockTable) all() (blocks []block) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.spans {
		if s.retired.IsZero() {
			blocks = append(blocks, s.block)
		}
	}
	return blocks
}

// retire returns those of some blocks that were reported until now.
func (t *blockTable) retire(blocks []block) (retired []block) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, b := range blocks {
		if s, ok := t.spans[b.ID]; ok && s.retired.IsZero() {
			s.retired = time.Now()
			t.spans[b.ID], retired = s, append(retired, s.block)
		}
	}
	return retired
}

// prune forgets the blocks whose afterlife is over.
func (t *blockTable) prune() {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.spans, func(_ uint64, s span) bool { return !s.retired.IsZero() && time.Since(s.retired) > afterlife })
}
