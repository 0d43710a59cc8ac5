package backup

import (
	"context"
	"fmt"
	"io/fs"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// atOnce is how many files are read together.
const atOnce = 4

// bringing is one pass over the files of a restored catalog.
type bringing struct {
	Restore
	tracker
	catalog        *catalog.Catalog
	ledger         *ledger
	source, target map[string]int64 // the size of each file
	unreadable     atomic.Int64
}

// bring makes To hold each file that the catalog says it does, and where it
// cannot, makes the catalog say otherwise.
func (r Restore) bring(ctx context.Context, c *catalog.Catalog, done *ledger) (err error) {
	b := &bringing{Restore: r, tracker: tracker{watcher: r.Watcher}, catalog: c, ledger: done}
	if b.total, err = c.ServerBytes(ctx); err != nil {
		return err
	}
	if b.source, err = sizes(ctx, r.From); err != nil {
		return err
	}
	if b.target = b.source; r.To != r.From {
		if b.target, err = sizes(ctx, r.To); err != nil {
			return err
		}
	}
	if err := eachFile(ctx, c, b.item, b.log); err != nil {
		return err
	}
	if n := b.unreadable.Load(); n > 0 {
		return fmt.Errorf("%d of the files cannot be read; run this again once they can, or add --skip-unreadable to go on without them", n)
	}
	return nil
}

// eachFile calls item for each live item and log for each shared sensor log's
// file, a few at once, and stops at the first error.
func eachFile(ctx context.Context, c *catalog.Catalog,
	item func(context.Context, media.Item) error, log func(context.Context, catalog.LogFile) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1 + atOnce)
	group.Go(func() error {
		for it, err := range c.AllItems(ctx) {
			if err != nil {
				return err
			} else if it.State == media.Live {
				group.Go(func() error { return item(ctx, it) })
			}
		}
		logs, err := c.LogFiles(ctx)
		for _, l := range logs {
			group.Go(func() error { return log(ctx, l) })
		}
		return err
	})
	return group.Wait()
}

func (b *bringing) item(ctx context.Context, it media.Item) error {
	clipLog := storage.SensorsKey(it)
	if size, has := b.source[clipLog]; has {
		err := b.file(ctx, file{key: clipLog, size: size}, func() (Finding, error) {
			return Finding{Item: it.ID, Outcome: "the item keeps its rating"}, nil
		})
		if err != nil {
			return err
		}
	}
	if !it.OnServer {
		return nil
	}
	defer b.advance(it.Size)
	return b.file(ctx, originalOf(it), func() (Finding, error) { return dropServerCopy(ctx, b.catalog, it.ID) })
}

func (b *bringing) log(ctx context.Context, l catalog.LogFile) error {
	return b.file(ctx, file{l.Key, l.Size, l.Digest}, func() (Finding, error) { return dropLog(ctx, b.catalog, l) })
}

// file brings one file, or calls drop if it has to be done without.
func (b *bringing) file(ctx context.Context, f file, drop func() (Finding, error)) (err error) {
	var fault error
	_, inSource := b.source[f.key]
	switch {
	case b.ledger.copied(f) && b.target[f.key] == f.size:
	case !inSource:
		fault = fs.ErrNotExist
	case b.To != b.From:
		if fault, err = f.copy(ctx, b.From, b.To); fault == nil && err == nil {
			err = b.ledger.add(f)
		}
	}
	if fault == nil || err != nil {
		return err
	}
	finding := Finding{Outcome: "it was not copied"}
	if gone(fault) || b.SkipUnreadable {
		finding, err = drop()
	} else {
		b.unreadable.Add(1)
	}
	finding.File, finding.Problem = f.key, describe(fault)
	b.found(finding)
	return err
}

// dropServerCopy records that an item's server copy is no good.
func dropServerCopy(ctx context.Context, c *catalog.Catalog, id media.ItemID) (Finding, error) {
	it, err := c.Update(ctx, id, func(it *media.Item) error {
		it.DropServerCopy()
		return nil
	})
	if it.OnPhone {
		return Finding{Item: id, Outcome: "the hub will fetch it from its phone again", Mended: true}, err
	}
	return Finding{Item: id, Outcome: fmt.Sprintf("%q from %q is lost", it.Name, it.GuestName)}, err
}

// dropLog records that a file of a shared sensor log is no good.
func dropLog(ctx context.Context, c *catalog.Catalog, l catalog.LogFile) (Finding, error) {
	err := c.Write(ctx, func(tx *catalog.Tx) error { return tx.MarkLogFileDamaged(ctx, l.Key) })
	return Finding{Outcome: "the hub will fetch the readings again when their phone is here", Mended: true}, err
}
