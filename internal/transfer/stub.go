package transfer

import (
	"fmt"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// stub is the start of a chunk, which lies unchecked in its place in the file.
// Only the phone that sent it may finish it, so that a mismatch has one culprit.
type stub struct {
	from media.PhoneID
	size int
}

// putStub keeps what has come of a chunk.
func (p *pull) putStub(i int64, from media.PhoneID, data []byte) error {
	if _, err := p.file.WriteAt(data, i*chunk.Size); err != nil {
		return fmt.Errorf("keep part of a chunk: %w", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stubs[i] = stub{from, len(data)}
	return nil
}

// readStub reads into buffer what a phone has sent of a chunk, and returns its length.
func (p *pull) readStub(i int64, from media.PhoneID, buffer []byte) int {
	p.mu.Lock()
	s := p.stubs[i]
	p.mu.Unlock()
	if s.from != from {
		return 0
	}
	n, _ := p.file.ReadAt(buffer[:s.size], i*chunk.Size)
	return n
}
