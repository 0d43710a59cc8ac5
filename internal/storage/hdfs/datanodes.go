package hdfs

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"sync"
	"time"
)

const (
	suspicion = 30 * time.Second // how long a silent DataNode is only a last resort
	keepAlive = 2 * time.Second  // a DataNode keeps an idle connection for four
)

// dataNodes is what a rack knows of its DataNodes.
type dataNodes struct {
	// silentSince is by address. A NameNode goes on naming a frozen DataNode for
	// ten minutes, and each caller would wait for it in turn.
	silentSince sync.Map
	idle        shelf[net.Conn]
}

func (d *dataNodes) suspect(address string) bool {
	since, ok := d.silentSince.Load(address)
	return ok && time.Since(since.(time.Time)) < suspicion
}

// approach is how a session deals with DataNodes.
type approach struct {
	patience time.Duration // how long one may be silent
	anyNode  bool          // try suspects too
	relayed  bool          // it passes data on, so a silence may be another's
	reuse    bool          // take an idle connection
}

// link is a session's connection to one DataNode after another.
type link struct {
	approach
	nodes *dataNodes
	want  int64 // if a read knows how much it wants

	address string
	conn    *conn
	given   net.Conn // conn, as the library has it
}

func (l *link) dial(ctx context.Context, address string) (net.Conn, error) {
	l.drop()
	if !l.anyNode && l.nodes.suspect(address) {
		return nil, fmt.Errorf("the DataNode at %s does not answer", address)
	}
	raw, err := l.connect(ctx, address)
	if l.address = address; err != nil {
		l.judge(err)
		return nil, err
	}
	l.conn = watchConn(ctx, raw, l.patience)
	if l.given = l.conn; l.want > 0 {
		l.given = &rangedConn{conn: l.conn, in: bufio.NewReaderSize(l.conn, 1024), want: l.want, reuse: func(raw net.Conn) {
			l.nodes.idle.put(address, raw, time.Now().Add(keepAlive))
		}}
	}
	return l.given, nil
}

func (l *link) connect(ctx context.Context, address string) (net.Conn, error) {
	if l.reuse {
		if raw, ok := l.nodes.idle.take(address); ok {
			return raw, nil
		}
	}
	return dial(ctx, address, l.patience)
}

// drop lets go of the connection. The library would leave a failed one open.
func (l *link) drop() {
	if l.conn != nil {
		_ = l.given.Close()
		l.judge(l.conn.err())
		l.conn, l.given = nil, nil
	}
}

// judge learns from how a DataNode's connection ended.
func (l *link) judge(err error) {
	if err == nil {
		l.nodes.silentSince.Delete(l.address)
	} else if timedOut(err) && !l.relayed {
		l.nodes.silentSince.Store(l.address, time.Now())
	}
}

// broken reports whether the connection has failed.
func (l *link) broken() bool { return l.conn != nil && l.conn.err() != nil }
