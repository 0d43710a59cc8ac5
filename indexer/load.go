package indexer

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"log/slog"
	"runtime"

	"golang.org/x/sync/errgroup"

	"hyraxtube/indexer/engine"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// load builds the engine as of the last Save. It takes from the catalog each
// part that the rack does not have as recorded.
func (x *Index) load(ctx context.Context) (err error) {
	if x.shown, err = x.catalog.Cursor(ctx, follower); err != nil {
		return err
	}
	parts, err := x.catalog.SavedParts(ctx)
	if err != nil {
		return err
	}
	builder, faults := engine.NewBuilder(), make([]error, len(parts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range parts {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			var items []media.Item
			if items, faults[i] = x.read(ctx, p); faults[i] != nil {
				items, err = x.catalog.ItemsIn(ctx, p.Part)
			}
			builder.Add(items)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var fault error
	for i, p := range parts {
		if faults[i] != nil {
			x.unsound, fault = append(x.unsound, p.Part), faults[i]
		}
	}
	if fault != nil {
		slog.WarnContext(ctx, "parts of the search index were rebuilt from the catalog", "parts", len(x.unsound), "err", fault)
	}
	x.engine = builder.Build()
	return nil
}

func (x *Index) read(ctx context.Context, p catalog.SavedPart) ([]media.Item, error) {
	key := storage.IndexKey(p.Event, p.Number)
	f, err := x.rack.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	file, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(file) != p.Checksum {
		return nil, errors.New(key + " is not the file that was recorded")
	}
	return decode(file, p.Event)
}
