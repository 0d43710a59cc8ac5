package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"

	"hyraxtube/internal/media"
)

// maxChecked is the size of catalog that Check reads through in about a second.
// Damage to a larger one shows in the next snapshot, which reads every row.
const maxChecked = 32 << 20

var errDamaged = errors.New("the catalog is damaged")

// IsDamage reports whether an error shows that the catalog's file is damaged.
func IsDamage(err error) bool {
	cause, _ := errors.AsType[sqlite3.Error](err)
	return errors.Is(err, errDamaged) || cause.Code == sqlite3.ErrCorrupt || cause.Code == sqlite3.ErrNotADB
}

// explain gives its kind to the error of a write that found the disk full.
func explain(err error) error {
	if cause, _ := errors.AsType[sqlite3.Error](err); cause.Code == sqlite3.ErrFull {
		return media.Errorf(media.ErrFull, "the hub's disk is full; tell the organiser")
	}
	return err
}

// endsTransaction reports whether SQLite may have rolled back more than the statement that failed.
func endsTransaction(err error) bool {
	cause, _ := errors.AsType[sqlite3.Error](err)
	return cause.Code == sqlite3.ErrFull || cause.Code == sqlite3.ErrIoErr || cause.Code == sqlite3.ErrNomem
}

// CheckFormat refuses a format of the catalog that only a later release reads.
func CheckFormat(stored int64) error {
	names, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is valid
	known, err := goose.NumericComponent(path.Base(names[len(names)-1]))
	if err == nil && stored > known {
		err = fmt.Errorf("it has format %d, and this release reads up to %d; run a newer hyraxtube", stored, known)
	}
	return err
}

// Check looks for damage in a catalog that no process has open, and changes nothing.
func Check(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() > maxChecked {
		return err
	}
	return peek(path, func(r reads) error {
		// A later release's schema may be past this SQLite, which would call it damaged.
		if err := r.checkFormat(ctx); err != nil {
			return err
		}
		found, err := one(ctx, r, "check", scanValue[string], `PRAGMA integrity_check(1)`)
		if err == nil && found != "ok" {
			err = media.Errorf(errDamaged, "%s", media.OneLine(found, 200))
		}
		return err
	})
}

func (r reads) checkFormat(ctx context.Context) error {
	if _, err := one(ctx, r, "format", scanValue[int], `SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version'`); errors.Is(err, media.ErrNotFound) {
		return nil // it is new
	}
	stored, err := one(ctx, r, "format", scanValue[int64], `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	if err != nil {
		return err
	}
	return CheckFormat(stored)
}

// peek reads a catalog, if there is one, and leaves its files as they are. An
// ordinary connection makes a log and an index of it, even to read, and moves
// the log into the catalog when it closes.
func peek(path string, read func(reads) error) error {
	exists := func(suffix string) bool {
		_, err := os.Stat(path + suffix)
		return err == nil
	}
	options := "&mode=ro"
	switch {
	case !exists(""):
		return nil
	case !exists("-wal"):
		options += "&immutable=1"
	case exists("-shm"):
		options += "&readonly_shm=1"
	}
	db, err := connect(dsn(path)+options, 1)
	if err != nil {
		return err
	}
	if err := errors.Join(read(reads{db}), db.Close()); err != nil {
		return fmt.Errorf("open the catalog %s: %w", path, err)
	}
	return nil
}
