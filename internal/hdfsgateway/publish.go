package hdfsgateway

import (
	"context"
	"errors"
	"fmt"
	"path"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/hdfs"
)

// maxPublishers bounds the phones that claim room at once. A client that is
// offered one of them for an SSD file of its own tries again three times.
const maxPublishers = 3

var errMisplaced = errors.New("the NameNode gave a phone's block to another node")

// publish makes a file of a phone's content, and moves none of it.
func (p *phone) publish(ctx context.Context, c *content, known *shown) error {
	if err := p.publishers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.publishers.Release(1)
	made, err := p.node.compose(ctx, c)
	if err == nil {
		// An item's file must never replace a server copy that has just arrived. A
		// log's replaces its shorter self in one step, so a job finds one or the other.
		err = p.nn.rename(ctx, byInode(made.inode), p.path(c.key), c.text != nil)
	}
	if err != nil {
		err = errors.Join(err, p.nn.remove(ctx, p.node.draftName()))
		p.detach(ctx, &made)
		if threw(err, "FileAlreadyExistsException") {
			p.look(c.key)
			return nil
		}
		return err
	}
	p.detach(ctx, known)
	*known = made
	return nil
}

// draftPrefix begins the name of each file that the gateway has in the staging folder.
const draftPrefix = "phone-"

// draftName is the same for all of a node's files, so one that a failure leaves
// is overwritten by the next.
func (d *dataNode) draftName() string {
	return d.path(path.Join(storage.Staging, draftPrefix+d.id.UUID))
}

// compose makes a phone-only file at draftName. A phone's storage is an SSD, so
// under ONE_SSD the NameNode grants a writer's wish for it; under HOT, which the
// file then gets, every further replica goes to a server.
func (d *dataNode) compose(ctx context.Context, c *content) (made shown, err error) {
	defer func() { err = errors.Join(err, d.setRoom(ctx, 0)) }()
	if err := d.setRoom(ctx, publishingRoom); err != nil {
		return made, err
	}
	f, err := d.nn.draft(ctx, d.draftName(), 1, "ONE_SSD")
	if err != nil {
		return made, err
	}
	made = shown{inode: f.inode, phoneOnly: true, text: c.text}
	for offset := int64(0); offset < c.size; offset += hdfs.BlockSize {
		b, err := d.addOwnBlock(ctx, f, min(hdfs.BlockSize, c.size-offset))
		if err != nil {
			return made, err
		}
		made.blocks = append(made.blocks, b.Block.block())
		if err := d.hold(ctx, c, offset, b.Block.block()); err != nil {
			return made, err
		}
	}
	if err := f.complete(ctx); err != nil {
		return made, err
	}
	if err := d.nn.setPolicy(ctx, f.inode, "HOT"); err != nil {
		return made, err
	}
	return made, d.nn.setModified(ctx, f.inode, hdfs.PhoneOnlyTime)
}

func (d *dataNode) addOwnBlock(ctx context.Context, f *draft, size int64) (locatedBlock, error) {
	b, err := f.addBlock(ctx, uint64(size), []string{d.id.address()}, nil)
	if err == nil && (len(b.Nodes) != 1 || b.Nodes[0].ID.UUID != d.id.UUID) {
		err = errors.Join(fmt.Errorf("%w than %s", errMisplaced, d.id.address()), f.abandon(ctx))
	}
	return b, err
}
