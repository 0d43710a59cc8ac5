package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"hyraxtube/internal/media"
)

// reads carries the queries that a Catalog and a Tx share.
type reads struct {
	db interface {
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
}

// all returns every row of a query.
func all[T any](ctx context.Context, r reads, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Given a context that can end, the driver starts a goroutine for every
	// row. Each query here is short, so it is cheaper to let it finish.
	rows, err := r.db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	defer rows.Close()
	var out []T
	for rows.Next() {
		v, err := scan(rows)
		if err != nil {
			return nil, fmt.Errorf("read the catalog: %w", err)
		}
		out = append(out, v)
	}
	return out, rows.Err()
}

// one returns the first row of a query, or media.ErrNotFound.
func one[T any](ctx context.Context, r reads, what string, scan func(*sql.Rows) (T, error), query string, args ...any) (v T, err error) {
	rows, err := all(ctx, r, scan, query, args...)
	if err != nil {
		return v, err
	}
	if len(rows) == 0 {
		return v, media.NoSuch(what)
	}
	return rows[0], nil
}

func scanValue[T any](rows *sql.Rows) (v T, err error) {
	err = rows.Scan(&v)
	return v, err
}

// exec runs a statement, and returns the id of the row that it inserted.
func (tx *Tx) exec(ctx context.Context, query string, args ...any) (int64, error) {
	if tx.err != nil {
		return 0, tx.err // with no transaction, the statement would commit by itself
	}
	result, err := tx.tx.ExecContext(context.WithoutCancel(ctx), query, args...)
	if err == nil {
		return result.LastInsertId()
	}
	explained := explain(fmt.Errorf("write to the catalog: %w", err))
	if endsTransaction(err) {
		tx.err = explained
	}
	return 0, explained
}

func fromMillis(ms int64) time.Time { return time.UnixMilli(ms).UTC() }

// The zero time is stored as null.
func toNullMillis(t time.Time) any { return nullIf(t.IsZero(), t.UnixMilli()) }

func fromNullMillis(ms sql.NullInt64) time.Time {
	if !ms.Valid {
		return time.Time{}
	}
	return fromMillis(ms.Int64)
}

// nullIf returns v, or SQL's null if absent.
func nullIf[T any](absent bool, v T) any {
	if absent {
		return nil
	}
	return v
}
