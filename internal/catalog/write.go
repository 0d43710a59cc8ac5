package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"
	"time"
)

// gathering is how long writes may wait for company: a transaction takes in no
// more after so long, and those of WriteSoon come no oftener. Each commit syncs the
// disk, wakes every follower and empties every reader's cache, however little it holds.
const gathering = 25 * time.Millisecond

// writes is the queue for the one connection that writes.
type writes struct {
	waiting   atomic.Int64
	committed atomic.Pointer[time.Time] // when the last transaction was
	turn      chan struct{}             // holds a token while a write runs; guards open
	open      *Tx                       // left by the last write for the next
}

// Tx is a transaction in progress. Its reads see what it has written.
type Tx struct {
	reads
	tx    *sql.Tx
	began time.Time
	head  int64         // the latest change that it appended
	err   error         // why all of it is lost
	ended chan struct{} // closed once it is committed or lost
}

// Write runs fn in a transaction. If Write returns nil, all that fn wrote
// survives a crash; otherwise none of it happened. Writes that queue share a
// commit, so fn sees those before it only if it reads through its Tx.
func (c *Catalog) Write(ctx context.Context, fn func(*Tx) error) error {
	// A commit that a cancellation overtook could succeed and yet report failure.
	tx, err := c.inTurn(context.WithoutCancel(ctx), fn)
	if tx == nil {
		return err
	}
	<-tx.ended
	return cmp.Or(tx.err, err) // fn's own error may rest on an earlier write that has been lost
}

// WriteSoon is Write for a steady stream of work that no person is waiting for.
// On a busy hub it waits a moment for the others of its kind.
func (c *Catalog) WriteSoon(ctx context.Context, fn func(*Tx) error) error {
	if last := c.writes.committed.Load(); last != nil {
		time.Sleep(gathering - time.Since(*last))
	}
	return c.Write(ctx, fn)
}

// inTurn runs fn in the open transaction or a new one, and ends that unless another write will.
func (c *Catalog) inTurn(ctx context.Context, fn func(*Tx) error) (*Tx, error) {
	w := &c.writes
	w.waiting.Add(1)
	w.turn <- struct{}{}
	w.waiting.Add(-1)
	defer func() { <-w.turn }()

	first, kept := w.open == nil, false
	if first {
		sqlTx, err := c.writer.BeginTx(ctx, nil)
		if err != nil {
			return nil, fmt.Errorf("begin a write: %w", err)
		}
		w.open = &Tx{reads: reads{sqlTx}, tx: sqlTx, began: time.Now(), ended: make(chan struct{})}
	}
	tx := w.open
	defer func() { // after a panic too
		if empty := first && !kept; empty || tx.err != nil || w.waiting.Load() == 0 || time.Since(tx.began) > gathering {
			c.end(tx, !empty)
		}
	}()
	var err error
	if first {
		err = fn(tx)
	} else {
		err = tx.apart(ctx, fn)
	}
	kept = err == nil
	return tx, err
}

// apart runs fn so that its failure undoes no earlier write.
func (tx *Tx) apart(ctx context.Context, fn func(*Tx) error) error {
	must := func(statement string) {
		_, err := tx.exec(ctx, statement)
		tx.err = cmp.Or(tx.err, err)
	}
	head, kept := tx.head, false
	must(`SAVEPOINT apart`)
	defer func() {
		if !kept {
			must(`ROLLBACK TO apart`)
			tx.head = head
		}
		must(`RELEASE apart`)
	}()
	err := fn(tx)
	kept = err == nil
	return err
}

// end commits the open transaction or rolls it back, and lets its writes return.
func (c *Catalog) end(tx *Tx, commit bool) {
	defer close(tx.ended)
	if c.writes.open = nil; !commit || tx.err != nil {
		_ = tx.tx.Rollback() // SQLite may have already
		return
	}
	if err := tx.tx.Commit(); err != nil {
		tx.err = explain(fmt.Errorf("commit a write: %w", err))
		return
	}
	c.stamps.renew()
	c.writes.committed.Store(new(time.Now()))
	c.head.Update(func(head int64) int64 { return max(head, tx.head) })
}
