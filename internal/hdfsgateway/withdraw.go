package hdfsgateway

import (
	"context"
	"errors"
	"log/slog"
	"path"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// withdraw deals with the file at a key that no phone shows any longer, and
// returns its inode.
func (g *Gateway) withdraw(ctx context.Context, key string, known *shown) (inode uint64, err error) {
	f, err := g.nn.locate(ctx, g.path(key))
	if err != nil || f == nil {
		return 0, err
	}
	it, open, err := g.item(ctx, key)
	if err != nil {
		return 0, err
	}
	switch onParting(g.situation(f, known, it, open)) {
	case leave:
		return f.Inode, nil
	case adopt:
		return f.Inode, g.adopt(ctx, it.ID, f.Inode)
	case removeAsk:
		_, err := g.Catalog.Update(ctx, it.ID, func(it *media.Item) error {
			it.Wanted = true
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	if err := g.nn.remove(ctx, byInode(f.Inode)); err != nil {
		return 0, err
	}
	// HDFS refuses to remove a folder that holds anything.
	for folder := path.Dir(key); folder != "." && g.nn.remove(ctx, g.path(folder)) == nil; {
		folder = path.Dir(folder)
	}
	return f.Inode, nil
}

// adopt makes a phone-only file, of which servers have every block, the server
// copy. The catalog is first: after a crash the file is adopted again, whereas an
// unrecorded copy would pass for one that the hub is removing.
func (g *Gateway) adopt(ctx context.Context, id media.ItemID, inode uint64) error {
	err := g.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		it, err := tx.Item(ctx, id)
		if err != nil {
			return err
		}
		it.OnServer, it.Wanted, it.Damaged = true, true, false
		return errors.Join(tx.Save(ctx, &it), tx.AddTask(ctx, catalog.Hub, id))
	})
	if err != nil {
		return err
	}
	if err := g.nn.setModified(ctx, inode, time.Now().UnixMilli()); err != nil {
		return unlessMissing(err) // the hub's own copy has taken its place
	}
	g.Transfers.Release(id)
	g.adopted.Add(1)
	slog.InfoContext(ctx, "Hadoop copied an item to the server rack", "item", id)
	return nil
}
