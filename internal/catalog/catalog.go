// Package catalog is the truth about what exists and where its copies are. It
// holds all of the hub's SQL, its migrations and the change log.
package catalog

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"runtime"

	"hyraxtube/internal/sensorlog/crowd"
	"hyraxtube/internal/watch"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Catalog is an open SQLite catalog. Reads are its methods, and never wait for
// a write. Writes go through Write.
type Catalog struct {
	reads
	path            string
	format          int64
	tables          []table
	readers, writer *sql.DB
	head            watch.Value[int64] // the latest committed change
	writes          writes
	followers       followers
	stamps          stampFile
	memo            *memo
	atlas           *crowd.Atlas
}

// Open opens or creates the catalog in the file at path, and migrates it.
func Open(ctx context.Context, path string) (*Catalog, error) {
	if err := peek(path, func(r reads) error { return r.checkFormat(ctx) }); err != nil {
		return nil, err
	}
	// One connection writes, so writers queue here and not in SQLite's sleeps.
	// Without recursive triggers, the journal would miss a row that a REPLACE removes.
	writer, err := connect(dsn(path)+"&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1&_secure_delete=ON&_txlock=immediate&_recursive_triggers=1&_cache_size=-16000", 1)
	if err != nil {
		return nil, err
	}
	readers, err := connect(dsn(path)+"&_query_only=1", 2*runtime.GOMAXPROCS(0))
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	c := &Catalog{reads: reads{readers}, path: path, readers: readers, writer: writer, memo: newMemo()}
	c.atlas, c.writes.turn = crowd.NewAtlas(c.crowd), make(chan struct{}, 1)
	if err := c.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the catalog %s: %w", path, err), c.Close())
	}
	return c, nil
}

func (c *Catalog) prepare(ctx context.Context) (err error) {
	if err := c.stamps.open(c.path); err != nil {
		return err
	}
	if c.format, err = migrate(ctx, c.writer); err != nil {
		return err
	}
	if c.tables, err = c.journalledTables(ctx); err != nil {
		return err
	}
	if err := addTriggers(ctx, c.writer, c.tables); err != nil {
		return err
	}
	return c.Refresh(ctx)
}

// A connection needs no mutex of SQLite's, since database/sql gives it to one goroutine at a time.
func dsn(path string) string {
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?_busy_timeout=10000&_stmt_cache_size=128&_mutex=no"
}

func connect(dsn string, connections int) (*sql.DB, error) {
	db, err := sql.Open("sqlite3", dsn)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func migrate(ctx context.Context, db *sql.DB) (format int64, err error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return 0, err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return 0, err
	}
	if _, err := provider.Up(ctx); err != nil {
		return 0, err
	}
	return provider.GetDBVersion(ctx)
}

// Format returns the version of the catalog's schema.
func (c *Catalog) Format() int64 { return c.format }

// Close closes the catalog.
func (c *Catalog) Close() error {
	return errors.Join(c.readers.Close(), c.writer.Close(), c.stamps.file.Close())
}
