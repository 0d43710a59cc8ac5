package indexer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/parquet-go/parquet-go"

	"hyraxtube/internal/media"
)

// searched gives, for each column that the engine needs, where its values go.
var searched = []struct {
	name string
	set  func(*media.Item, parquet.Value)
}{
	{"id", func(it *media.Item, v parquet.Value) { it.ID = media.ItemID(v.ByteArray()) }},
	{"number", func(it *media.Item, v parquet.Value) { it.Number = v.Int64() }},
	{"guest", func(it *media.Item, v parquet.Value) { it.Owner = media.GuestID(v.ByteArray()) }},
	{"visibility", func(it *media.Item, v parquet.Value) { it.Visibility = media.Visibility(v.ByteArray()) }},
	{"named", func(it *media.Item, v parquet.Value) { it.Named = media.GuestList(v.ByteArray()) }},
	{"review", func(it *media.Item, v parquet.Value) { it.Review = media.Review(v.ByteArray()) }},
	{"kind", func(it *media.Item, v parquet.Value) { it.Kind = media.Kind(v.ByteArray()) }},
	{"start", func(it *media.Item, v parquet.Value) { it.Start = time.UnixMilli(v.Int64()) }},
	{"duration", func(it *media.Item, v parquet.Value) {
		it.Duration = time.Duration(math.Round(v.Double()*1000)) * time.Millisecond
	}},
	{"lat", func(it *media.Item, v parquet.Value) { it.Place = &media.Point{Lat: v.Double()} }},
	{"lon", func(it *media.Item, v parquet.Value) { it.Place.Lon = v.Double() }},
	{"quality", func(it *media.Item, v parquet.Value) { it.Rating.Quality = v.Double() }},
	{"quality_source", func(it *media.Item, v parquet.Value) { it.Rating.Source = media.QualitySource(v.ByteArray()) }},
	{"caption", func(it *media.Item, v parquet.Value) { it.Caption = string(v.ByteArray()) }},
}

// decode returns the items of a file that encode made, with only the fields
// that are searched. It reads by columns, which is several times quicker than
// having the library assemble rows.
func decode(content []byte, event media.EventID) ([]media.Item, error) {
	f, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, err
	}
	items := make([]media.Item, f.NumRows())
	for i := range items {
		items[i].Event, items[i].State = event, media.Live
	}
	buffer := make([]parquet.Value, 256)
	for _, column := range searched {
		leaf, found := f.Schema().Lookup(column.name)
		if !found {
			return nil, fmt.Errorf("there is no column %s", column.name)
		}
		values := parquet.NewColumnChunkValueReader(f.RowGroups()[0].ColumnChunks()[leaf.ColumnIndex])
		for row, n := 0, 0; row < len(items) && err == nil; row += n {
			n, err = values.ReadValues(buffer)
			for i, v := range buffer[:n] {
				if !v.IsNull() {
					column.set(&items[row+i], v)
				}
			}
		}
		if err := errors.Join(err, values.Close()); err != nil {
			return nil, fmt.Errorf("column %s: %w", column.name, err)
		}
	}
	return items, nil
}
