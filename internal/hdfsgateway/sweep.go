package hdfsgateway

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/hdfs"
	"hyraxtube/internal/watch"
)

// sweepEvery is long, since only a crash or a restored NameNode leaves anything to sweep.
const sweepEvery = time.Hour

// keepSwept clears away the files and nodes of an earlier run, once their phones
// have had the grace to come back. It returns when ctx ends.
func (g *Gateway) keepSwept(ctx context.Context) {
	for pause := g.Grace; watch.Sleep(ctx, pause) == nil; {
		pause = sweepEvery
		if err := errors.Join(g.sweepFiles(ctx, "."), g.sweepNodes(ctx)); err != nil {
			g.complain(ctx, err)
			pause = g.Grace
		}
	}
}

// sweepFiles withdraws each phone-only file in a folder that no phone shows. If a
// phone claims one meanwhile, the NameNode tells it, and it makes another.
func (g *Gateway) sweepFiles(ctx context.Context, folder string) error {
	for f, err := range g.nn.list(ctx, g.path(folder)) {
		if err != nil {
			return err
		}
		key := path.Join(folder, f.Name)
		uuid, isDraft := strings.CutPrefix(key, storage.Staging+"/"+draftPrefix)
		switch {
		case isDraft && !g.isPhone(uuid):
			err = g.nn.remove(ctx, byInode(f.Inode))
		case isDraft:
		case f.Type == folderType:
			err = g.sweepFiles(ctx, key)
		case storage.ItemOf(key) == "" && !storage.IsLogText(key): // it is another's, whatever its date
		case (f.Modified == hdfs.PhoneOnlyTime || f.Replication == 1) && !g.isClaimed(key):
			_, err = g.withdraw(ctx, key, &shown{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweepNodes strikes off the nodes of phones that have not come back. If the
// hub's user may not list them, they stay listed as dead.
func (g *Gateway) sweepNodes(ctx context.Context) error {
	nodes, err := g.nn.nodes(ctx)
	if threw(err, "AccessControlException") {
		return nil
	}
	for _, n := range nodes {
		if strings.HasPrefix(n.ID.UUID, g.uuidPrefix) && !g.isServer(n) && !g.isPhone(n.ID.UUID) {
			err = errors.Join(err, g.strikeOff(ctx, n.ID.Port))
		}
	}
	return err
}

// isPhone reports whether a node's UUID is that of a phone on the roster.
func (g *Gateway) isPhone(uuid string) (found bool) {
	id := media.PhoneID(strings.TrimPrefix(uuid, g.uuidPrefix))
	g.eachPhone(func(p *phone) { found = found || p.id == id })
	return found
}
