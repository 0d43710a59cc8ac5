package summarizer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// An Engine maps and reduces entries, and sends each back, in any order.
type Engine func(ctx context.Context, entries []entry, reduced chan<- entry) error

// Embedded returns the engine that works in this process, on every core. It
// tells progress, one call at a time, how many items have been mapped.
func Embedded(rack storage.Rack, progress func(mapped int)) Engine {
	return func(ctx context.Context, entries []entry, reduced chan<- entry) error {
		var mu sync.Mutex // guards mapped
		var mapped int
		return mapAll(ctx, rack, runtime.GOMAXPROCS(0), entries, func(e entry) error {
			e.runReduce()
			reduced <- e
			mu.Lock()
			defer mu.Unlock()
			mapped++
			progress(mapped)
			return nil
		})
	}
}

// Streaming returns the engine that works in other processes. It gives pipeline
// a manifest with a line for each item, to pass through MapLines and then
// ReduceLines. The lines may be divided and ordered in any way.
func Streaming(pipeline func(ctx context.Context, manifest []byte) ([]byte, error)) Engine {
	return func(ctx context.Context, entries []entry, reduced chan<- entry) error {
		var manifest bytes.Buffer
		for _, e := range entries {
			if err := e.writeLine(&manifest); err != nil {
				return err
			}
		}
		output, err := pipeline(ctx, manifest.Bytes())
		if err != nil {
			return err
		}
		if entries, err = readLines(bytes.NewReader(output)); err != nil {
			return fmt.Errorf("read the job's output: %w", err)
		}
		for _, e := range entries {
			reduced <- e
		}
		return nil
	}
}

// MapLines is the mapper of a Streaming engine. It maps width items at a time,
// and tells done of each, one call at a time.
func MapLines(ctx context.Context, rack storage.Rack, width int, in io.Reader, out io.Writer, done func(failed bool)) error {
	entries, err := readLines(in)
	if err != nil {
		return err
	}
	var writing sync.Mutex
	return mapAll(ctx, rack, width, entries, func(e entry) error {
		writing.Lock()
		defer writing.Unlock()
		done(e.Failure != "")
		return e.writeLine(out)
	})
}

// FailLines stands in for a MapLines that cannot work, and so carries the cause
// to whoever started the job.
func FailLines(in io.Reader, out io.Writer, cause error) error {
	return rewriteLines(in, out, func(e *entry) { e.fail(onThisMachine(cause)) })
}

// ReduceLines is the reducer of a Streaming engine.
func ReduceLines(in io.Reader, out io.Writer) error { return rewriteLines(in, out, (*entry).runReduce) }

func rewriteLines(in io.Reader, out io.Writer, change func(*entry)) error {
	entries, err := readLines(in)
	if err != nil {
		return err
	}
	for _, e := range entries {
		change(&e)
		if err := e.writeLine(out); err != nil {
			return err
		}
	}
	return nil
}

// writeLine writes the id, which is Hadoop's key, a tab, and the entry as JSON.
// That holds no tab or line break, and gives a float64 back exactly.
func (e entry) writeLine(w io.Writer) error {
	value, err := json.Marshal(e)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\t%s\n", e.ID, value)
	}
	return err
}

func readLines(r io.Reader) ([]entry, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for line := range strings.Lines(string(text)) {
		var e entry
		id, value, _ := strings.Cut(line, "\t")
		if json.Unmarshal([]byte(value), &e) != nil || e.ID != media.ItemID(id) || len(id) != media.IDLen {
			return nil, fmt.Errorf("line %d is not an item's id, a tab and its entry", len(entries)+1)
		}
		entries = append(entries, e)
	}
	return entries, nil
}
