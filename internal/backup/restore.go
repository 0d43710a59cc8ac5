package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
)

// Restore brings a hub back from a rack.
type Restore struct {
	From storage.Rack
	// To is the restored hub's rack. If it is not From, the files are copied to
	// it and From is only read.
	To      storage.Rack
	Address string // To's, as in Tie
	// Dir keeps what a Restore that is interrupted needs in order to carry on.
	Dir string
	// SkipUnreadable gives up on a file that From has and cannot supply.
	SkipUnreadable bool
	Watcher
}

// rounds is how often a Restore starts again because its source has changed.
const rounds = 3

// Run returns the path, in Dir, of a finished catalog that holds To.
func (r Restore) Run(ctx context.Context) (path string, err error) {
	done, err := openLedger(r.Dir, r.Address)
	if err != nil {
		return "", err
	}
	defer done.close()
	if err := r.checkTarget(ctx, done.holder); err != nil {
		return "", err
	}
	scratch := filepath.Join(r.Dir, "catalog")
	path = filepath.Join(scratch, "catalog.db")
	for range rounds {
		if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
			return "", err
		}
		if err = r.round(ctx, path, done); !errors.Is(err, errInUse) {
			break
		}
	}
	return path, err
}

var errInUse = errors.New("a hub is still writing to the rack; stop it, and run this again to carry on")

func (r Restore) checkTarget(ctx context.Context, ours string) error {
	if _, err := chainOn(ctx, r.From); err != nil {
		return err
	}
	if holder, err := holderOf(ctx, r.To); err != nil {
		return err
	} else if r.To != r.From && holder != "" && holder != ours {
		return errors.New("the new rack already holds a hub's events; give --rack an empty one")
	}
	return check(ctx, r.To)
}

func (r Restore) round(ctx context.Context, path string, done *ledger) (err error) {
	source, err := chainOn(ctx, r.From)
	if err != nil {
		return err
	}
	c, err := source.fetch(ctx, r.From, path)
	if errors.Is(err, fs.ErrNotExist) { // a newer snapshot has replaced it
		return errInUse
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if err := r.bring(ctx, c, done); err != nil {
		return err
	}
	// What was deleted meanwhile must not come back.
	if now, err := chainOn(ctx, r.From); err != nil {
		return err
	} else if now.position != source.position {
		return errInUse
	}
	return r.takeOver(ctx, c, filepath.Dir(path), done.holder)
}

// takeOver makes the restored catalog the holder of its rack.
func (r Restore) takeOver(ctx context.Context, c *catalog.Catalog, scratch, holder string) error {
	if r.To == r.From {
		holder = newHolder() // an earlier try may have made its own holder the source
	}
	// Any pieces in its folder are an earlier try's, and of another history.
	pieces, err := listPieces(ctx, r.To, holder)
	for _, p := range pieces {
		err = errors.Join(err, r.To.Remove(ctx, p.Key))
	}
	if err := errors.Join(err, Tie{r.Address, holder}.record(ctx, c)); err != nil {
		return err
	}
	k := newKeeper(c, r.To, holder, scratch)
	k.surveyed = true // as an empty rack, whatever it holds
	if err := k.Flush(ctx); err != nil {
		return fmt.Errorf("claim the rack: %w", err)
	}
	return k.prune(ctx, k.snapshot)
}
