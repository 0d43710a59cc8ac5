package hdfs

import (
	"context"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// errHungUp stands for io.EOF, which the library takes for the end of a block,
// and answers by dialling the same DataNode for ever.
var errHungUp = errors.New("the connection was closed")

// conn is a connection on which every read and write must make progress, and
// which remembers how it failed: the library flattens such errors into text.
type conn struct {
	net.Conn
	patience time.Duration
	release  func() bool
	failure  atomic.Pointer[error]
}

func dial(ctx context.Context, address string, patience time.Duration) (net.Conn, error) {
	return (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", address)
}

// watchConn returns a connection that closes when ctx ends.
func watchConn(ctx context.Context, raw net.Conn, patience time.Duration) *conn {
	return &conn{Conn: raw, patience: patience, release: context.AfterFunc(ctx, func() { _ = raw.Close() })}
}

// detach takes the socket back, if it is open. Close then leaves it alone.
func (c *conn) detach() (net.Conn, bool) { return c.Conn, c.release() }

func (c *conn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(c.patience)) // if it fails, so does Read
	n, err := c.Conn.Read(p)
	return n, c.note(err)
}

func (c *conn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(c.patience))
	n, err := c.Conn.Write(p)
	return n, c.note(err)
}

// SetDeadline ignores the library, which would lift the deadlines.
func (c *conn) SetDeadline(time.Time) error { return nil }

func (c *conn) Close() error {
	if raw, ok := c.detach(); ok {
		return raw.Close()
	}
	return nil
}

func (c *conn) note(err error) error {
	if err == nil {
		return nil
	}
	failure := err
	if errors.Is(err, io.EOF) {
		failure = errHungUp
	}
	c.failure.CompareAndSwap(nil, &failure)
	_ = c.Close()
	return failure
}

// err returns the first error of a read or write.
func (c *conn) err() error {
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func timedOut(err error) bool {
	timeout, ok := errors.AsType[net.Error](err)
	return ok && timeout.Timeout()
}
