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

// chainOn returns the holder of a rack, and its chain.
func chainOn(ctx context.Context, rack storage.Rack) (holder string, c chain, err error) {
	if holder, err = holderOf(ctx, rack); err != nil {
		return "", c, err
	} else if holder == "" {
		return "", c, fmt.Errorf("there is no hub to restore: the rack has no %s; check its address", claimKey)
	}
	pieces, err := listPieces(ctx, rack, holder)
	if err != nil {
		return "", c, err
	}
	c, err = link(pieces)
	return holder, c, err
}

// fetch makes a catalog of a chain, in a new file at path.
func (c chain) fetch(ctx context.Context, rack storage.Rack, path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = c.snapshot.unpack(ctx, rack, func(r io.Reader) error {
		_, err := io.Copy(f, r)
		return err
	})
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return catalog.Replay(ctx, path, func(apply func(io.Reader) error) error {
		for _, stretch := range c.stretches {
			if err := stretch.unpack(ctx, rack, apply); err != nil {
				return err
			}
		}
		return nil
	})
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

// duplicate makes a catalog like another, in a new file at path.
func duplicate(ctx context.Context, c *catalog.Catalog, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil { // for its mode
		return err
	}
	if _, err := c.Snapshot(ctx, path); err != nil {
		return err
	}
	return catalog.Replay(ctx, path, func(func(io.Reader) error) error { return nil })
}
