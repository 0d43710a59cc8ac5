package catalog

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A position counts the rows ever written. A snapshot is the catalog at one
// position, and a stretch of the journal takes it from there to a later one.

// JournalSpan returns the earliest position that the journal can lead on from,
// and the present one.
func (r reads) JournalSpan(ctx context.Context) (first, last int64, err error) {
	span, err := one(ctx, r, "journal", func(rows *sql.Rows) (span [2]int64, err error) {
		err = rows.Scan(&span[0], &span[1])
		return span, err
	}, `SELECT coalesce((SELECT min(seq) - 1 FROM journal), last), last
		FROM (SELECT coalesce(max(seq), 0) AS last FROM sqlite_sequence WHERE name = 'journal')`)
	return span[0], span[1], err
}

// TrimJournal forgets what was written up to a position.
func (tx *Tx) TrimJournal(ctx context.Context, through int64) error {
	_, err := tx.exec(ctx, `DELETE FROM journal WHERE seq <= ?`, through)
	return err
}

// journalLine is the present state of a row. Its form is stored data.
type journalLine struct {
	Table string          `json:"table"`
	Key   json.RawMessage `json:"key"`
	// Row has a value for each column, and is absent if the row is gone. A blob
	// is a list of one string, in base 64.
	Row []any `json:"row,omitempty"`
}

// WriteJournal writes, a line of JSON for each, the rows that have changed
// since a position, as they all are at the one that it returns.
func (c *Catalog) WriteJournal(ctx context.Context, w io.Writer, after int64) (through int64, err error) {
	tx, err := c.readers.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = tx.Rollback() }()
	first, through, err := reads{tx}.JournalSpan(ctx)
	if err != nil {
		return 0, err
	} else if after < first {
		return 0, fmt.Errorf("the journal begins at %d, and not at %d", first, after)
	}
	changed, err := all(ctx, reads{tx}, scanValue[string], `SELECT DISTINCT source FROM journal WHERE seq > ?`, after)
	if err != nil {
		return 0, err
	}
	for _, t := range c.tables {
		if !slices.Contains(changed, t.name) {
			continue
		}
		if err := t.writeChanged(context.WithoutCancel(ctx), tx, json.NewEncoder(w), after); err != nil {
			return 0, fmt.Errorf("journal the %s: %w", t.name, err)
		}
	}
	return through, nil
}

func (t table) writeChanged(ctx context.Context, tx *sql.Tx, out *json.Encoder, after int64) error {
	rows, err := tx.QueryContext(ctx, fmt.Sprintf(`SELECT changed.key, %[1]s.%[2]s IS NOT NULL, %[1]s.*
		FROM (SELECT DISTINCT key FROM journal WHERE seq > ? AND source = '%[1]s') changed
		LEFT JOIN %[1]s ON %[3]s`, t.name, t.key[0], t.has("changed.key")), after)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	var key []byte
	var exists bool
	values, fields := make([]any, len(columns)-2), []any{&key, &exists}
	for i := range values {
		fields = append(fields, &values[i])
	}
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		line := journalLine{Table: t.name, Key: key}
		for i, v := range values {
			if blob, ok := v.([]byte); ok {
				values[i] = [][]byte{append([]byte{}, blob...)}
			}
		}
		if exists {
			line.Row = values
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Snapshot copies the catalog to a new file, without holding up any write, and
// returns the position of the copy.
func (c *Catalog) Snapshot(ctx context.Context, path string) (position int64, err error) {
	db, err := connect(dsn(c.path), 1) // the readers may not so much as write another file
	if err != nil {
		return 0, err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, path)
	if err := errors.Join(err, db.Close()); err != nil {
		return 0, fmt.Errorf("copy the catalog: %w", err)
	}
	if db, err = connect(dsn(path), 1); err != nil {
		return 0, err
	}
	_, position, err = reads{db}.JournalSpan(ctx)
	return position, errors.Join(err, db.Close())
}
