package sensorarchive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
)

const (
	// groupRows is 22 minutes at 100 Hz: what a reader can skip, and a writer holds.
	groupRows = 1 << 17
	batchRows = 1024
)

// source returns its next records, in order of time, or none at its end. They
// are good until it is called again.
type source func() ([]record, error)

// pageSource gives the readings of sorted pages that are in the scope.
func pageSource(guest media.GuestID, scope logshare.Scope, pages []logshare.Page) source {
	var records []record
	return func() ([]record, error) {
		for records = records[:0]; len(records) == 0 && len(pages) > 0; {
			for minute := pages[0].Start(); len(pages) > 0 && pages[0].Start().Equal(minute); pages = pages[1:] {
				rows, err := pages[0].Rows()
				if err != nil {
					return nil, err
				}
				for _, row := range rows {
					if scope.Admits(pages[0].Kind(), row) {
						records = append(records, newRecord(guest, pages[0].Kind(), row))
					}
				}
			}
		}
		slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.Time, b.Time) })
		return records, nil
	}
}

// fileSource gives a file's records, less those of the pages that are replaced.
func fileSource(content io.ReaderAt, size int64, replaced *[pagesPerDay]bool) (source, error) {
	file, err := parquet.OpenFile(content, size, parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, err
	}
	reader, buffer := parquet.NewGenericReader[record](file), make([]record, batchRows)
	return func() ([]record, error) {
		for {
			clear(buffer) // or the reader would write through pointers that are still in use
			n, err := reader.Read(buffer)
			if err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
			if kept := slices.DeleteFunc(buffer[:n], func(r record) bool { return replaced[r.place()] }); len(kept) > 0 || n == 0 {
				return kept, nil
			}
		}
	}, nil
}

// encode writes the records of all the sources as one file, in order of time.
func encode(ctx context.Context, out io.Writer, sources []source) (err error) {
	w := parquet.NewGenericWriter[record](out,
		parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(groupRows),
		parquet.DefaultEncodingFor(parquet.Int32, &parquet.DeltaBinaryPacked),
		parquet.DefaultEncodingFor(parquet.Int64, &parquet.DeltaBinaryPacked),
		parquet.SortingWriterConfig(parquet.SortingColumns(parquet.Ascending("time"))))
	heads := make([][]record, len(sources))
	for i, next := range sources {
		if heads[i], err = next(); err != nil {
			return err
		}
	}
	for batch := make([]record, 0, batchRows); ; {
		first := -1
		for i, head := range heads {
			if len(head) > 0 && (first < 0 || head[0].Time < heads[first][0].Time) {
				first = i
			}
		}
		if first < 0 || len(batch) == batchRows {
			if _, err := w.Write(batch); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			batch = batch[:0]
		}
		if first < 0 {
			return w.Close()
		}
		if batch, heads[first] = append(batch, heads[first][0]), heads[first][1:]; len(heads[first]) == 0 {
			if heads[first], err = sources[first](); err != nil {
				return err
			}
		}
	}
}
