// Multiply fills an event for the browser tests, far faster than uploads could.
// It adds copies of one item to a catalog, each shot half a second before the
// last. They have previews and no originals.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

func main() {
	path, model := flag.String("catalog", "", "the catalog's file"), flag.String("item", "", "the id of the item to copy")
	copies := flag.Int("copies", 0, "how many to add")
	flag.Parse()
	if err := multiply(context.Background(), *path, media.ItemID(*model), *copies); err != nil {
		log.Fatal(err)
	}
}

func multiply(ctx context.Context, path string, model media.ItemID, copies int) error {
	c, err := catalog.Open(ctx, path)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Write(ctx, func(tx *catalog.Tx) error {
		it, err := tx.Item(ctx, model)
		for i := 0; i < copies && err == nil; i++ {
			it.ID, it.Number, it.Start = media.NewID[media.ItemID](), 0, it.Start.Add(-time.Second/2)
			err = tx.Save(ctx, &it)
		}
		return err
	})
}
