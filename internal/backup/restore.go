package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
)

// Restore brings a hub back from a rack.
type Restore struct {
	From storage.Rack
	// Catalog is that of From's hub, if it has stopped and its catalog survives.
	// It is then used in place of From's copy, which may be behind it.
	Catalog *catalog.Catalog
	// To is the restored hub's rack. If it is not From, the files are copied to
	// it and From is only read.
	To      storage.Rack
	Address string // To's, as in Tie
	// Dir keeps what a Restore that is interrupted needs in order to carry on.
	Dir string
	// SkipUnreadable gives up on a file that From has and cannot supply.
	SkipUnreadable bool
	// Begin, if set, is called once From is known to hold a hub and To to work.
	Begin func(context.Context) error
	Watcher
}

// rounds is how often a Restore starts again because its source has changed.
const rounds = 3

var errInUse = errors.New("a hub is still writing to the rack; stop it, and run this again to carry on")

// Run returns the path, in Dir, of a finished catalog that holds To.
func (r Restore) Run(ctx context.Context) (path string, err error) {
	if err := r.checkSource(ctx); err != nil {
		return "", err
	}
	done, err := readLedger(r.Dir, r.Address)
	if err != nil {
		return "", err
	}
	if err := r.checkTarget(ctx, done.holder); err != nil {
		return "", err
	}
	if err := done.open(); err != nil {
		return "", err
	}
	defer done.close()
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

func (r Restore) checkSource(ctx context.Context) error {
	if r.Catalog == nil {
		_, _, err := chainOn(ctx, r.From)
		return err
	}
	tie, err := TieOf(ctx, r.Catalog)
	if err != nil {
		return err
	}
	return newKeeper(r.Catalog, r.From, tie.Holder, "").survey(ctx)
}

func (r Restore) checkTarget(ctx context.Context, ours string) error {
	if holder, err := holderOf(ctx, r.To); err != nil {
		return err
	} else if r.To != r.From && holder != "" && holder != ours {
		return errors.New("the new rack already holds a hub's events; give --rack an empty one")
	}
	if err := check(ctx, r.To); err != nil || r.Begin == nil {
		return err
	}
	return r.Begin(ctx)
}

func (r Restore) round(ctx context.Context, path string, done *ledger) (err error) {
	unchanged, err := r.fetch(ctx, path)
	if err != nil {
		return err
	}
	c, err := catalog.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if err := r.bring(ctx, c, done); err != nil {
		return err
	}
	if err := unchanged(); err != nil {
		return err
	}
	return r.takeOver(ctx, c, filepath.Dir(path), done.holder)
}

// fetch makes a catalog at path. It also returns a last check that its source
// has not moved on since, for what was deleted meanwhile must not come back.
func (r Restore) fetch(ctx context.Context, path string) (unchanged func() error, err error) {
	if r.Catalog != nil {
		return func() error { return nil }, duplicate(ctx, r.Catalog, path)
	}
	holder, fetched, err := chainOn(ctx, r.From)
	if err != nil {
		return nil, err
	}
	if err = fetched.fetch(ctx, r.From, path); errors.Is(err, fs.ErrNotExist) { // a newer snapshot has replaced it
		err = errInUse
	}
	return func() error {
		if r.To == r.From {
			if err := r.To.Put(ctx, closedKey(holder), strings.NewReader("")); err != nil {
				return err
			}
		}
		_, now, err := chainOn(ctx, r.From)
		if err == nil && now.position != fetched.position {
			err = errInUse
		}
		return err
	}, err
}

// takeOver makes the restored catalog the holder of its rack.
func (r Restore) takeOver(ctx context.Context, c *catalog.Catalog, scratch, holder string) error {
	if r.To == r.From {
		holder = newHolder() // an earlier try may have made its own holder the source
	}
	// Any pieces in its folder are an earlier try's, and of another history.
	if err := prune(ctx, r.To, folderOf(holder), func(piece) bool { return true }); err != nil {
		return err
	}
	if err := (Tie{r.Address, holder}).record(ctx, c); err != nil {
		return err
	}
	k := newKeeper(c, r.To, holder, scratch)
	k.surveyed = true // as an empty rack, whatever it holds
	if err := k.Flush(ctx); err != nil {
		return fmt.Errorf("claim the rack: %w", err)
	}
	return prune(ctx, r.To, storage.CatalogFolder, func(p piece) bool { return !strings.HasPrefix(p.Key, folderOf(holder)) })
}
