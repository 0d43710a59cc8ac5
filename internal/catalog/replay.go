package catalog

import (
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// leap is added to each item's version and epoch by Replay. A phone may have
// heard of changes that never reached the journal, and would otherwise take the
// restored catalog's for old news.
const leap = 1 << 32

// Replay makes a catalog of the snapshot at path. It calls journal, which must
// apply the later stretches in order. Any migration comes afterwards, in Open.
func Replay(ctx context.Context, path string, journal func(apply func(stretch io.Reader) error) error) (err error) {
	db, err := connect(dsn(path)+"&_recursive_triggers=1", 1) // or the tallies would miss what a REPLACE removes
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tables, err := reads{db}.journalledTables(ctx)
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := journal(func(stretch io.Reader) error { return apply(ctx, tx, tables, stretch) }); err != nil {
		return err
	}
	// Every follower starts again, on a log in which each item has changed.
	if _, err := tx.ExecContext(ctx, `
		UPDATE items SET version = version + ?, epoch = epoch + ?;
		DELETE FROM changes;
		INSERT INTO changes (seq, event, item) SELECT version, event, id FROM items;
		DELETE FROM cursors;
		DELETE FROM index_parts;
		DELETE FROM journal`, leap, leap); err != nil {
		return err
	}
	return tx.Commit()
}

func apply(ctx context.Context, tx *sql.Tx, tables []table, stretch io.Reader) error {
	lines := json.NewDecoder(stretch)
	lines.UseNumber()
	for {
		var line journalLine
		if err := lines.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		i := slices.IndexFunc(tables, func(t table) bool { return t.name == line.Table })
		if i < 0 {
			return fmt.Errorf("the snapshot has no table %q", line.Table)
		}
		if err := tables[i].set(ctx, tx, line); err != nil {
			return fmt.Errorf("row %s of the %s: %w", line.Key, line.Table, err)
		}
	}
}

// set makes a row of t what a line of the journal says.
func (t table) set(ctx context.Context, tx *sql.Tx, line journalLine) (err error) {
	if len(line.Row) == 0 {
		_, err = tx.ExecContext(ctx, fmt.Sprintf("DELETE FROM %s WHERE %s", t.name, t.has("?1")), string(line.Key))
		return err
	}
	for i, v := range line.Row {
		if line.Row[i], err = sqlValue(v); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("REPLACE INTO %s VALUES (?%s)", t.name, strings.Repeat(", ?", len(line.Row)-1)), line.Row...)
	return err
}

func sqlValue(v any) (any, error) {
	switch v := v.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n, nil
		}
		return v.Float64()
	case []any:
		return base64.StdEncoding.DecodeString(fmt.Sprint(v...))
	}
	return v, nil
}
