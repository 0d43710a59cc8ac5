// Package backup keeps a copy of the catalog on the server rack, as a snapshot
// and a journal of what has changed since, and restores a hub from a rack alone.
//
//	_catalog/claim.json                   which catalog the rack belongs to
//	_catalog/HOLDER/snapshot-P-vF.db.gz   that catalog at position P, in format F
//	_catalog/HOLDER/journal-P-Q.jsonl.gz  the rows that changed from P to Q
package backup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// layout is the version of the way that files are laid out on a rack.
const layout = 1

const claimKey = storage.CatalogFolder + "/claim.json"

// claim ties a rack to one catalog. A restore gives the rack a new holder, so a
// hub that was thought dead cannot write into its successor's journal.
type claim struct {
	Layout int    `json:"layout"`
	Holder string `json:"holder"`
}

// holderOf returns the holder of a rack, or "" if it has none.
func holderOf(ctx context.Context, rack storage.Rack) (string, error) {
	f, err := rack.Open(ctx, claimKey)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	var c claim
	if err := json.NewDecoder(io.LimitReader(f, 1<<10)).Decode(&c); err != nil {
		return "", fmt.Errorf("read %s: %w", claimKey, err)
	}
	if c.Layout > layout {
		return "", refusal("the rack has layout %d, and this release reads up to %d; run a newer hyraxtube", c.Layout, layout)
	}
	return c.Holder, nil
}

func setHolder(ctx context.Context, rack storage.Rack, holder string) error {
	content, err := json.Marshal(claim{Layout: layout, Holder: holder})
	if err != nil {
		return err
	}
	return rack.Put(ctx, claimKey, bytes.NewReader(content))
}

func folderOf(holder string) string { return path.Join(storage.CatalogFolder, holder) }

// errRefused marks a reason why a hub must not use a rack, now or later.
var errRefused = errors.New("the rack is not this catalog's")

func refusal(format string, args ...any) error { return media.Errorf(errRefused, format, args...) }

// Tie is a catalog's record of its rack.
type Tie struct {
	// Address is where the rack was last found; "" is the data directory's own.
	Address string `json:"address"`
	// Holder is "" if the catalog has never had a rack.
	Holder string `json:"holder"`
}

const tieSetting = "rack"

// TieOf returns a catalog's record of its rack.
func TieOf(ctx context.Context, c *catalog.Catalog) (t Tie, err error) {
	stored, err := c.Setting(ctx, tieSetting)
	if errors.Is(err, media.ErrNotFound) {
		return t, nil
	} else if err != nil {
		return t, err
	}
	return t, json.Unmarshal(stored, &t)
}

func (t Tie) record(ctx context.Context, c *catalog.Catalog) error {
	value, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return c.Write(ctx, func(tx *catalog.Tx) error { return tx.SetSetting(ctx, tieSetting, value) })
}
