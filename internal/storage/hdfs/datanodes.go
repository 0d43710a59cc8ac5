package hdfs

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"sync"
	"time"
)

// suspicion is how long a DataNode that fell silent is tried only as a last resort.
const suspicion = 30 * time.Second

// suspects are the DataNodes that fell silent. A NameNode goes on naming one
// for ten minutes, and each caller would wait for it in turn.
type suspects struct{ since sync.Map }

func (s *suspects) add(address string) { s.since.Store(address, time.Now()) }

func (s *suspects) has(address string) bool {
	since, ok := s.since.Load(address)
	return ok && time.Since(since.(time.Time)) < suspicion
}

// approach is how a session deals with DataNodes.
type approach struct {
	patience time.Duration // how long one may be silent
	anyNode  bool          // try suspects too
	relayed  bool          // it passes data on, so a silence may be another's
}

// dataNodes is a session's connection to one DataNode after another.
type dataNodes struct {
	approach
	suspects *suspects
	address  string
	current  *conn
}

func (d *dataNodes) dial(ctx context.Context, address string) (net.Conn, error) {
	d.drop()
	if !d.anyNode && d.suspects.has(address) {
		return nil, fmt.Errorf("the DataNode at %s does not answer", address)
	}
	c, err := dial(ctx, address, d.patience)
	if err != nil {
		if timedOut(err) {
			d.suspects.add(address)
		}
		return nil, err
	}
	d.address, d.current = address, c
	return buffered{c, bufio.NewReaderSize(c, 1024)}, nil
}

// drop closes the connection. The library leaves a failed one open.
func (d *dataNodes) drop() {
	if d.current == nil {
		return
	}
	if timedOut(d.current.err()) && !d.relayed {
		d.suspects.add(d.address)
	}
	_ = d.current.Close()
	d.current = nil
}

// broken reports whether the connection has failed.
func (d *dataNodes) broken() bool { return d.current != nil && d.current.err() != nil }

// buffered reads a packet's lengths, header and checksums in one system call.
// The data is larger than the buffer, and so passes it by.
type buffered struct {
	*conn
	in *bufio.Reader
}

func (b buffered) Read(p []byte) (int, error) { return b.in.Read(p) }
