package hdfsgateway

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"hyraxtube/internal/storage/hdfs"
)

const (
	beatEvery = 3 * time.Second // as a stock DataNode does
	// publishingRoom is what a phone claims while a file of its own is being made.
	// At all other times it is full, so no other block is sent to it, whatever
	// its file's storage policy.
	publishingRoom = 16 * hdfs.BlockSize
)

// dataNode is one phone as Hadoop sees it: a registration, a port and some blocks.
type dataNode struct {
	*Gateway
	id       nodeID
	listener net.Listener
	blocks   blockTable
	// touched hears that a file may have changed.
	touched func(key string)

	ctx       context.Context // of its work, which ends with close
	stop      context.CancelFunc
	work      sync.WaitGroup
	transfers atomic.Int64  // of blocks to servers, in progress
	freed     chan struct{} // holds a token when one has ended

	talking sync.Mutex // keeps its calls in order; guards what follows
	member  *member    // nil until the NameNode has heard of it and all its blocks
	room    uint64
}

// openDataNode opens a port, and keeps the node registered until close.
func (g *Gateway) openDataNode(name string, touched func(key string)) (*dataNode, error) {
	listener, err := g.listenForNode()
	if err != nil {
		return nil, err
	}
	d := &dataNode{Gateway: g, id: g.nodeID(name, portOf(listener)), listener: listener, touched: touched, freed: make(chan struct{}, 1)}
	d.ctx, d.stop = context.WithCancel(g.life)
	d.work.Go(d.accept)
	d.work.Go(d.keepAlive)
	return d, nil
}

// close ends the node's work, and takes it off the NameNode's list if it can.
func (d *dataNode) close(ctx context.Context) {
	d.stop()
	_ = d.listener.Close()
	d.work.Wait()
	if err := d.strikeOff(ctx, d.id.Port); err != nil {
		d.complain(ctx, err)
	}
}

func (d *dataNode) keepAlive() {
	for tick := time.Tick(beatEvery); ; {
		if err := d.talk(d.ctx, d.beat); err != nil {
			d.complain(d.ctx, err)
		}
		select {
		case <-tick:
		case <-d.freed: // the NameNode gives out transfers only in answer to a heartbeat
		case <-d.ctx.Done():
			return
		}
	}
}

var errForgotten = errors.New("the NameNode asks a phone to register again")

// talk runs a step as a member, and registers first if it has to.
func (d *dataNode) talk(ctx context.Context, step func(context.Context) error) (err error) {
	d.talking.Lock()
	defer d.talking.Unlock()
	for range 2 {
		if d.member == nil || d.member.at != d.nn.active.Load() {
			if err := d.join(ctx); err != nil {
				return err
			}
		}
		if err = step(ctx); !errors.Is(err, errForgotten) {
			break
		}
		d.member = nil
	}
	return err
}

func (d *dataNode) join(ctx context.Context) (err error) {
	if d.member, err = d.nn.register(ctx, d.id); err != nil {
		return err
	}
	if err := d.member.reportEmpty(ctx); err != nil {
		d.member = nil
		return err
	}
	return d.report(ctx, received, d.blocks.all())
}

// report is a step of talk. After a failure the NameNode is told everything anew.
func (d *dataNode) report(ctx context.Context, status uint64, blocks []block) error {
	err := d.member.report(ctx, status, blocks)
	if err != nil {
		d.member = nil
	}
	return err
}

// beat is a step of talk. The only orders that it obeys are to copy a block to
// servers and to forget one, so none reaches the owner's file.
func (d *dataNode) beat(ctx context.Context) error {
	commands, err := d.member.heartbeat(ctx, d.room, uint64(d.transfers.Load()))
	if err != nil {
		return err
	}
	for _, c := range commands {
		switch {
		case c.Type == registerCommand:
			return errForgotten
		case c.Type == blockCommand && c.Blocks.Action == transferAction:
			for _, t := range transfersOf(c, d.member.pool) {
				d.startTransfer(t)
			}
		case c.Type == blockCommand && c.Blocks.Action == invalidateAction:
			gone := d.blocks.retire(c.Blocks.Blocks)
			for _, b := range gone {
				d.notice(b.ID)
			}
			if err := d.report(ctx, deleted, gone); err != nil {
				return err
			}
		case c.Type == recoveryCommand: // someone is truncating a file, which nobody can read meanwhile
			for _, r := range c.Recovery.Blocks {
				d.notice(r.Located.Block.ID)
			}
		}
	}
	return nil
}

// notice has a block's file looked at, since someone has done something to it.
func (d *dataNode) notice(id uint64) {
	if key, found := d.blocks.keyOf(id); found {
		d.touched(key)
	}
}

// setRoom tells the NameNode at once how much the node can take.
func (d *dataNode) setRoom(ctx context.Context, room uint64) error {
	d.talking.Lock()
	d.room = room
	d.talking.Unlock()
	return d.talk(ctx, d.beat)
}

// hold makes the node a holder of blocks that lie end to end in c, from an offset on.
func (d *dataNode) hold(ctx context.Context, c *content, offset int64, blocks ...block) error {
	return d.talk(ctx, func(ctx context.Context) error {
		d.blocks.add(c, offset, blocks)
		return d.report(ctx, received, blocks)
	})
}

// drop undoes hold. If the NameNode cannot be told now, it is when the node next joins.
func (d *dataNode) drop(ctx context.Context, blocks []block) {
	d.talking.Lock()
	defer d.talking.Unlock()
	if gone := d.blocks.retire(blocks); d.member != nil {
		_ = d.report(ctx, deleted, gone)
	}
}
