package backup

import (
	"context"
	"maps"
	"slices"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// strays removes the files of deleted items, and reports originals that the
// catalog does not know, which it leaves alone.
func (v *verification) strays(ctx context.Context) error {
	// The list comes first, so that what arrives meanwhile is in neither or both.
	files, err := sizes(ctx, v.Stored)
	if err != nil {
		return err
	}
	for it, err := range v.Catalog.AllItems(ctx) {
		if err != nil {
			return err
		}
		for _, key := range []string{storage.OriginalKey(it), storage.SensorsKey(it)} {
			if _, there := files[key]; there && it.State == media.Deleted {
				if err := v.Rack.Remove(ctx, key); err != nil {
					return err
				}
				v.found(Finding{Item: it.ID, File: key, Problem: "belongs to a deleted item", Outcome: "it was removed", Mended: true})
			}
			delete(files, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(files)) {
		if storage.IsOriginal(key) {
			v.found(Finding{File: key, Problem: "belongs to no item", Outcome: "it was left; if it is still there later, upload it again or remove it"})
		}
	}
	return nil
}
