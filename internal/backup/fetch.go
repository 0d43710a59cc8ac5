package backup

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
)

// chainOn returns the chain of the catalog that holds a rack.
func chainOn(ctx context.Context, rack storage.Rack) (chain, error) {
	holder, err := holderOf(ctx, rack)
	if err != nil {
		return chain{}, err
	} else if holder == "" {
		return chain{}, fmt.Errorf("there is no hub to restore: the rack has no %s; check its address", claimKey)
	}
	pieces, err := listPieces(ctx, rack, holder)
	if err != nil {
		return chain{}, err
	}
	return link(pieces)
}

// fetch makes a catalog of a chain, in a new file at path.
func (c chain) fetch(ctx context.Context, rack storage.Rack, path string) (*catalog.Catalog, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	err = c.snapshot.unpack(ctx, rack, func(r io.Reader) error {
		_, err := io.Copy(f, r)
		return err
	})
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return nil, err
	}
	err = catalog.Replay(ctx, path, func(apply func(io.Reader) error) error {
		for _, stretch := range c.stretches {
			if err := stretch.unpack(ctx, rack, apply); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return catalog.Open(ctx, path)
}

// unpack gives use a piece's content, whose checksum is tested at its end.
func (p piece) unpack(ctx context.Context, rack storage.Rack, use func(io.Reader) error) error {
	f, err := rack.Open(ctx, p.Key)
	if err != nil {
		return err
	}
	defer f.Close()
	content, err := gzip.NewReader(f)
	if err == nil {
		err = use(content)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", p.Key, err)
	}
	return nil
}
