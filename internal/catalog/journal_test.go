package catalog

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// dump returns every journalled row, as the journal spells it.
func dump(t *testing.T, c *Catalog) (rows []string) {
	t.Helper()
	for _, table := range c.tables {
		found, err := c.readers.QueryContext(t.Context(), "SELECT * FROM "+table.name)
		noError(t, err)
		columns, _ := found.Columns()
		for found.Next() {
			values, fields := make([]any, len(columns)), make([]any, len(columns))
			for i := range values {
				fields[i] = &values[i]
			}
			noError(t, found.Scan(fields...))
			for i, column := range columns {
				if table.name == "items" && (column == "version" || column == "epoch") {
					values[i] = values[i].(int64) % leap
				}
			}
			rows = append(rows, fmt.Sprintf("%s %#v", table.name, values))
		}
		noError(t, found.Err())
		noError(t, found.Close())
	}
	slices.Sort(rows)
	return rows
}

func TestASnapshotAndItsJournalMakeTheSameCatalog(t *testing.T) {
	c, first := withItem(t)
	ctx, ids := t.Context(), []media.ItemID{first.ID}
	write := func(r *rapid.T, tx *Tx) error {
		id := rapid.SampledFrom(ids).Draw(r, "item")
		it, err := tx.Item(ctx, id)
		switch op := rapid.IntRange(0, 5).Draw(r, "op"); {
		case op == 0:
			return tx.SetSetting(ctx, rapid.SampledFrom([]string{"a", `"b'`, "12"}).Draw(r, "name"), append([]byte{}, rapid.SliceOf(rapid.Byte()).Draw(r, "value")...))
		case op == 1:
			return tx.AddTask(ctx, Hub, id)
		case op == 2:
			tasks, err := tx.Tasks(ctx, Hub)
			if len(tasks) == 0 {
				return err
			}
			return tx.RemoveTask(ctx, tasks[0])
		case op == 3 || err != nil:
			it = first
			it.ID, it.Number = media.NewID[media.ItemID](), 0
			ids = append(ids, it.ID)
		case op == 4:
			it.Delete()
		default:
			it.Caption, it.Rating.Quality = rapid.String().Draw(r, "caption"), rapid.Float64().Draw(r, "quality")
			it.Asked, it.Size = rapid.Int().Draw(r, "any integer"), rapid.Int64Range(1, media.MaxFileSize).Draw(r, "size")
			it.OnServer = rapid.Bool().Draw(r, "on the server")
		}
		if err := tx.SetFollowed(ctx, first.Phone, int64(it.Asked)); err != nil {
			return err
		}
		return tx.Save(ctx, &it)
	}
	rapid.Check(t, func(r *rapid.T) {
		path := filepath.Join(t.TempDir(), "snapshot.db")
		_, position, err := c.JournalSpan(ctx)
		noError(t, err)
		// The first stretch begins before the snapshot, as when one is taken between flushes.
		noError(t, c.Write(ctx, func(tx *Tx) error { return write(r, tx) }))
		_, err = c.Snapshot(ctx, path)
		noError(t, err)
		stretches := make([]bytes.Buffer, rapid.IntRange(1, 3).Draw(r, "stretches"))
		for i := range stretches {
			noError(t, c.Write(ctx, func(tx *Tx) error {
				for range rapid.IntRange(0, 4).Draw(r, "writes") {
					noError(t, write(r, tx))
				}
				return nil
			}))
			position, err = c.WriteJournal(ctx, &stretches[i], position)
			noError(t, err)
		}
		noError(t, Replay(ctx, path, func(apply func(io.Reader) error) error {
			for i := range stretches {
				noError(t, apply(&stretches[i]))
			}
			return nil
		}))
		restored, err := Open(ctx, path)
		noError(t, err)
		defer restored.Close()
		if got, want := dump(t, restored), dump(t, c); !reflect.DeepEqual(got, want) {
			r.Fatalf("restored\n%q\nwant\n%q", got, want)
		}
		wantTrueTallies(t, c)
		wantTrueTallies(t, restored)
	})
}

func TestFollowersOfARestoredCatalogSeeEveryItemAsNew(t *testing.T) {
	c, it := withItem(t)
	path := filepath.Join(t.TempDir(), "snapshot.db")
	_, err := c.Snapshot(t.Context(), path)
	noError(t, err)
	noError(t, Replay(t.Context(), path, func(func(io.Reader) error) error { return nil }))
	restored, err := Open(t.Context(), path)
	noError(t, err)
	defer restored.Close()
	items, through, err := restored.Changes(t.Context(), 0)
	if head, _ := restored.Head(); err != nil || len(items) != 1 || through != head || items[0].Version <= it.Version || items[0].Epoch <= it.Epoch {
		t.Errorf("changes = %+v through %d of %d, %v", items, through, head, err)
	}
}

func TestATrimmedJournalDoesNotPretendToReachBack(t *testing.T) {
	c, _ := withItem(t)
	_, last, err := c.JournalSpan(t.Context())
	noError(t, err)
	noError(t, c.Write(t.Context(), func(tx *Tx) error { return tx.TrimJournal(t.Context(), last) }))
	if first, now, err := c.JournalSpan(t.Context()); first != last || now != last || err != nil {
		t.Errorf("span = %d to %d, %v; want %d", first, now, err, last)
	}
	if _, err := c.WriteJournal(t.Context(), io.Discard, last-1); err == nil {
		t.Error("it wrote a stretch with a hole in it")
	}
}

// wantTrueTallies compares what the triggers have kept with a count of the items.
func wantTrueTallies(t *testing.T, c *Catalog) {
	t.Helper()
	const kept, counted = `SELECT * FROM tallies WHERE originals != 0 OR items != 0 OR bytes != 0`,
		`SELECT event, guest, phones, wanted, private, review, sum(items), count(*), sum(bytes) FROM tallied GROUP BY 1, 2, 3, 4, 5, 6`
	wrong, err := one(t.Context(), c.reads, "count", scanValue[int],
		`SELECT (SELECT count(*) FROM (`+kept+` EXCEPT `+counted+`)) + (SELECT count(*) FROM (`+counted+` EXCEPT `+kept+`))`)
	if wrong != 0 || err != nil {
		t.Fatalf("%d tallies are wrong: %v", wrong, err)
	}
}
