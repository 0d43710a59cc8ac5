package transfer

import (
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// Missing returns how many bytes would have to come from an item's phone for a
// part of its original to be read.
func (t *Transfers) Missing(it media.Item, part media.Extent) (bytes int64) {
	if t.ServerReachable(it) {
		return 0
	}
	p := t.cache.find(it.ID)
	first, last := part.Offset/chunk.Size, chunk.Count(min(part.Offset+part.Size, it.Size))
	if p == nil {
		return chunk.Span(first, last, it.Size).Size
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := first; i < last; i++ {
		if p.chunks[i] > kept {
			bytes += chunk.Span(i, i+1, it.Size).Size
		}
	}
	return bytes
}
