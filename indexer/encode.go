package indexer

import (
	"bytes"
	"slices"

	"github.com/parquet-go/parquet-go"

	"hyraxtube/internal/media"
)

// record is a row of a part. Its columns are stored data, and other programs
// read them. The event is not among them, because the folder's name gives it.
type record struct {
	ID            string   `parquet:"id"`
	Number        int64    `parquet:"number,delta"`
	Guest         string   `parquet:"guest,dict"`
	Visibility    string   `parquet:"visibility,dict"`
	Named         string   `parquet:"named,optional,dict"`
	Review        string   `parquet:"review,optional,dict"`
	Kind          string   `parquet:"kind,dict"`
	Start         int64    `parquet:"start,timestamp(millisecond)"`
	Duration      float64  `parquet:"duration"` // seconds
	Lat           *float64 `parquet:"lat"`
	Lon           *float64 `parquet:"lon"`
	Quality       *float64 `parquet:"quality"`
	QualitySource string   `parquet:"quality_source,optional,dict"`
	Caption       string   `parquet:"caption"`
	Curve         []*int32 `parquet:"curve,list"`
	Name          string   `parquet:"name"`
	Format        string   `parquet:"format,dict"`
	Size          int64    `parquet:"size"`
	Width         int32    `parquet:"width,optional"`
	Height        int32    `parquet:"height,optional"`
	Device        string   `parquet:"device,optional,dict"`
	TimeSource    string   `parquet:"time_source,dict"`
	Published     int64    `parquet:"published,timestamp(millisecond)"`
}

func newRecord(it *media.Item) record {
	r := record{
		ID: string(it.ID), Number: it.Number, Guest: string(it.Owner), Visibility: string(it.Visibility),
		Named: string(it.Named), Review: string(it.Review),
		Kind: string(it.Kind), Start: it.Start.UnixMilli(), Duration: it.Duration.Seconds(),
		QualitySource: string(it.Rating.Source), Caption: it.Caption,
		Curve: make([]*int32, len(it.Rating.Curve)),
		Name:  it.Name, Format: string(it.Format), Size: it.Size, Width: int32(it.Width), Height: int32(it.Height),
		Device: it.Device, TimeSource: string(it.TimeSource), Published: it.Published.UnixMilli(),
	}
	if place := it.OpenPlace(); place != nil {
		r.Lat, r.Lon = &place.Lat, &place.Lon
	}
	if it.Rating.Rated() {
		r.Quality = &it.Rating.Quality
	}
	for second, quality := range it.Rating.Curve {
		if quality != media.Unmeasured {
			r.Curve[second] = new(int32(quality))
		}
	}
	return r
}

// encode returns the Parquet file of some items.
func encode(items []media.Item) ([]byte, error) {
	var file bytes.Buffer
	w := parquet.NewGenericWriter[record](&file, parquet.Compression(&parquet.Zstd))
	// A record's curve takes twelve times the item's, so few exist at once.
	for batch := range slices.Chunk(items, 32) {
		records := make([]record, len(batch))
		for i := range batch {
			records[i] = newRecord(&batch[i])
		}
		if _, err := w.Write(records); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return file.Bytes(), err
}
