// Package cliplog keeps, on the server rack, the stretch of sensor log that was
// uploaded with a clip, so that the clip can always be rated again.
package cliplog

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog"
	"hyraxtube/internal/storage"
)

// sameLength is how nearly a log and a clip with no time must agree in length
// for the log to be taken as the clip's.
const sameLength = 2 * time.Second

// fewSamples is a minute at 100 Hz, or about 300 KB of text. Up to that, gzip only
// checks a log: it is little beside its clip, and takes longer to inflate than to rate.
const fewSamples = 6000

// begins returns how far into a log a clip began, if that can be told.
func begins(log *sensorlog.Log, clip media.Facts) (from time.Duration, ok bool) {
	switch {
	case log.Start.IsZero(): // a log with no anchor begins with its clip
		return 0, true
	case clip.TimeSource != media.TimeUpload && clip.TimeSource != media.TimeNameDay:
		return clip.Start.Sub(log.Start), true
	}
	return 0, (log.Duration() - clip.Duration).Abs() <= sameLength
}

// Place returns where a log says that a file was shot, or nil.
func Place(log *sensorlog.Log, clip media.Facts) (place *media.Point) {
	if log == nil {
		return nil
	}
	from, ok := begins(log, clip)
	least := math.Inf(1)
	for _, fix := range log.Fixes {
		nearest := min(max(fix.T, from), from+clip.Duration)
		if doubt := fix.Doubt(nearest); ok && doubt < least {
			place, least = &media.Point{Lat: fix.Lat, Lon: fix.Lon}, doubt
		}
	}
	return place
}

// motion returns the part of a log that a clip was recorded during, with T
// counted from origin at the clip's start.
func motion(log *sensorlog.Log, clip media.Facts, origin time.Duration) []sensorlog.Sample {
	from, ok := begins(log, clip)
	if !ok {
		return nil
	}
	samples := append([]sensorlog.Sample(nil), sensorlog.Between(log.Samples, from, from+clip.Duration)...)
	for i := range samples {
		samples[i].T += origin - from
	}
	return samples
}

// Store keeps on the rack, as the input of an item's maps, the part of a
// log that covers it. It reports false if that is too little to measure.
func Store(ctx context.Context, rack storage.Rack, it media.Item, log *sensorlog.Log) (stored bool, err error) {
	if log == nil || it.Kind != media.Video {
		return false, nil
	}
	start := time.Duration(it.Start.UnixNano())
	samples := motion(log, it.Facts, start)
	if _, ok := sensorlog.Measure(samples, start, start+it.Duration); !ok {
		return false, nil
	}
	var packed bytes.Buffer
	level := gzip.DefaultCompression
	if len(samples) <= fewSamples {
		level = gzip.NoCompression
	}
	zip, _ := gzip.NewWriterLevel(&packed, level) // both are valid
	if err := errors.Join(sensorlog.WriteCSV(zip, samples), zip.Close()); err != nil {
		return false, err
	}
	err = rack.Put(ctx, storage.SensorsKey(it), &packed)
	return err == nil, err
}

// Load returns what Store kept, with T counted from the start of the clip.
func Load(ctx context.Context, rack storage.Rack, it media.Item) ([]sensorlog.Sample, error) {
	f, err := rack.Open(ctx, storage.SensorsKey(it))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	samples, err := unpack(f)
	if err != nil {
		return nil, fmt.Errorf("the stored log: %w", err)
	}
	for i := range samples {
		samples[i].T -= time.Duration(it.Start.UnixNano())
	}
	return sensorlog.Between(samples, 0, it.Duration), nil
}

// unpacker is the room to read a log, which is most of what rating a clip would allocate.
type unpacker struct {
	packed, text bytes.Buffer
	zip          gzip.Reader
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

func unpack(f io.Reader) ([]sensorlog.Sample, error) {
	u := unpackers.Get().(*unpacker)
	defer func() {
		if u.text.Cap() <= 1<<20 {
			unpackers.Put(u)
		}
	}()
	u.packed.Reset()
	u.text.Reset()
	if _, err := u.packed.ReadFrom(f); err != nil {
		return nil, err
	}
	if err := u.zip.Reset(&u.packed); err != nil {
		return nil, err
	}
	if _, err := u.text.ReadFrom(&u.zip); err != nil {
		return nil, err
	}
	return sensorlog.ParseCSV(u.text.Bytes())
}
