package phonelink

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"sync"
)

// maxFrame is the most of an original that goes in one HTTP/2 frame. At
// 1 Mbit/s, whatever is queued behind a frame waits half a second.
const maxFrame = 64 << 10

// batched is a TCP connection that can gather writes. A WebSocket client masks
// and writes 4 KB at a time, and a system call for each would halve a phone's speed.
type batched struct {
	net.Conn
	count func(bytes int) // of what crosses, either way

	mu        sync.Mutex // guards buffer and gathering
	buffer    *bufio.Writer
	gathering bool
}

func newBatched(c net.Conn, count func(int)) *batched {
	return &batched{Conn: c, count: count, buffer: bufio.NewWriterSize(c, maxFrame+4<<10)}
}

func (b *batched) Read(p []byte) (int, error) {
	n, err := b.Conn.Read(p)
	b.count(n)
	return n, err
}

func (b *batched) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n, err := b.buffer.Write(p)
	b.count(n)
	if err == nil && !b.gathering {
		err = b.buffer.Flush()
	}
	return n, err
}

func (b *batched) gather(on bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.gathering = on
	return b.buffer.Flush()
}

// gathered is TLS over a batched connection, to which each of its writes goes
// in one piece.
type gathered struct {
	*tls.Conn
	below *batched
}

func (g gathered) Write(p []byte) (int, error) {
	// The handshake waits for answers, so what it writes cannot be held back.
	if err := cmp.Or(g.Handshake(), g.below.gather(true)); err != nil {
		return 0, err
	}
	n, err := g.Conn.Write(p)
	return n, errors.Join(err, g.below.gather(false))
}
