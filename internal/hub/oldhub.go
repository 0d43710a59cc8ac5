package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/spool"
)

// oldHub is what a hub is moved from: a rack, or a data directory with its rack.
// Nothing in it is written to.
type oldHub struct {
	address rackAddress
	rack    storage.Rack
	catalog *catalog.Catalog // a copy of the data directory's; nil if there is none
	closers []func() error
}

func (d *data) openOldHub(ctx context.Context, given string) (o oldHub, err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, o.close())
		}
	}()
	if o.address, err = parseRack(given); err != nil {
		return o, err
	}
	old := &data{dir: string(o.address)}
	if o.address = o.address.orItsRack(); old.hasCatalog() {
		if err := o.borrowCatalog(ctx, old, d.path(snapshotsDir)); err != nil {
			return o, err
		}
	}
	direct, err := o.address.view()
	if err != nil {
		return o, err
	}
	o.closers = append(o.closers, func() error { return closeRack(direct) })
	if o.rack = direct; o.catalog != nil && o.address.remote() {
		o.rack = spool.At(old.path(spoolDir), direct)
	}
	return o, nil
}

// borrowCatalog keeps a data directory's hub from starting, and opens a copy of
// its catalog, since even reading one may write beside it.
func (o *oldHub) borrowCatalog(ctx context.Context, old *data, scratch string) (err error) {
	lock := flock.New(old.path(lockFile), flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryRLock(); err == nil && !locked {
		return fmt.Errorf("the hub in %s is running; stop it first", old.dir)
	}
	o.closers = append(o.closers, lock.Close, func() error { return os.RemoveAll(scratch) })
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
		return err
	}
	for _, name := range []string{catalogFile, catalogFile + "-wal"} {
		if err := copyFile(old.path(name), filepath.Join(scratch, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if o.catalog, err = catalog.Open(ctx, filepath.Join(scratch, catalogFile)); err != nil {
		return fmt.Errorf("%w; if the catalog in %s is damaged, give --from that hub's rack", err, old.dir)
	}
	o.closers, old.catalog = append(o.closers, o.catalog.Close), o.catalog
	o.address, err = old.rackAddress(ctx, "")
	return err
}

func (o oldHub) close() (err error) {
	for _, closer := range slices.Backward(o.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// orItsRack returns the rack in a data directory, and any other address as it is.
func (a rackAddress) orItsRack() rackAddress {
	inner := filepath.Join(string(a), rackDir)
	if _, err := os.Stat(filepath.Join(inner, storage.CatalogFolder)); err == nil && !a.remote() {
		return rackAddress(inner)
	}
	return a
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
