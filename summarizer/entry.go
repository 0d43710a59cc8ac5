package summarizer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// maxCause bounds the text of one item's failure.
const maxCause = 1000

// entry is an item on its way through an engine. It holds what the map and
// the reduce need, which includes nothing that a guest wrote.
type entry struct {
	ID       media.ItemID  `json:"id"`
	Event    media.EventID `json:"event"`
	Kind     media.Kind    `json:"kind"`
	Format   media.Format  `json:"format"`
	Size     int64         `json:"size"`
	Start    time.Time     `json:"start"`
	Duration time.Duration `json:"duration"`

	// Rating is the item's when the job began, until the reduce replaces it.
	Rating media.Rating `json:"rating"`
	// Output is the map's, until the reduce takes it in.
	Output []byte `json:"output,omitempty"`
	// Failure says why either of them failed.
	Failure string `json:"failure,omitempty"`
}

func entryOf(it media.Item) entry {
	return entry{ID: it.ID, Event: it.Event, Kind: it.Kind, Format: it.Format, Size: it.Size, Start: it.Start, Duration: it.Duration, Rating: it.Rating}
}

func (e entry) item() (it media.Item) {
	it.ID, it.Event, it.Kind, it.Format, it.Size, it.Start, it.Duration, it.Rating = e.ID, e.Event, e.Kind, e.Format, e.Size, e.Start, e.Duration, e.Rating
	return it
}

// mapAll maps entries, width at a time, and passes each to emit from the
// goroutine that mapped it.
func mapAll(ctx context.Context, rack storage.Rack, width int, entries []entry, emit func(entry) error) error {
	maps, running := errgroup.WithContext(ctx)
	maps.SetLimit(width)
	for _, e := range entries {
		if running.Err() != nil {
			break
		}
		maps.Go(func() error {
			if err := e.runMap(running, rack); err != nil {
				return err
			}
			return emit(e)
		})
	}
	if err := maps.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// runMap sets the entry's Output or its Failure. It returns only an error that
// would fail every other entry too.
func (e *entry) runMap(ctx context.Context, rack storage.Rack) error {
	limited, cancel := context.WithTimeout(ctx, mapTimeout)
	defer cancel()
	output, err := mapStored(limited, rack, e.item(), jobs.Quality, jobs.Input{Had: e.Rating.Source, Strict: true})
	switch {
	case ctx.Err() != nil: // even with a result, since Ctrl-C also cuts ffmpeg short
		return ctx.Err()
	case err == nil:
		e.Output = output
		return nil
	case errors.Is(err, storage.ErrDown) && !answers(ctx, rack):
		return err
	case errors.Is(err, media.ErrUnsupported): // such as ffmpeg, which one machine of many may lack
		err = onThisMachine(err)
	}
	e.fail(err)
	return nil
}

func (e *entry) fail(cause error) { e.Failure = media.OneLine(cause.Error(), maxCause) }

func onThisMachine(err error) error {
	host, _ := os.Hostname() // the cause is worth telling without it
	return fmt.Errorf("on %s: %w", host, err)
}

// answers tells a rack that is down from one that cannot supply a certain file.
func answers(ctx context.Context, rack storage.Rack) bool {
	f, err := rack.Open(ctx, "no-such-file")
	if err == nil {
		_ = f.Close() // nothing was written
	}
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// runReduce turns the entry's Output into its Rating.
func (e *entry) runReduce() {
	if e.Failure != "" {
		return
	}
	var err error
	if e.Rating, err = jobs.ReduceQuality(e.item(), e.Output); err != nil {
		e.fail(err)
	}
	e.Output = nil
}
