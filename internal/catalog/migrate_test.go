package catalog

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"

	"hyraxtube/internal/media"
)

func TestTheFirstFormatOpensWhole(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "catalog.db")
	db, err := connect(dsn(path), 1)
	noError(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, os.DirFS("migrations"))
	noError(t, err)
	_, err = provider.UpTo(ctx, 1)
	noError(t, err)
	_, err = db.ExecContext(ctx, `
		INSERT INTO events VALUES ('event', 'CODE', 'Cup final', 'UTC', 0, NULL, 'wanted', NULL, NULL, NULL);
		INSERT INTO guests VALUES ('north', 'event', 'North stand', x'01'), ('row', 'event', 'Row F', NULL);
		INSERT INTO phones VALUES ('phone', 'row', x'02', 7);
		INSERT INTO items VALUES (1, 'item', 'event', 'row', 'phone', 'live', 1, 0, 0, 'private', 'goal', 1, 0, 1, 0, 'a.mp4', 9,
			x'03', 'video', 'mp4', 0, 'tag', 1000, 4, 3, NULL, NULL, '', 'h264', 0, '', 0, '', NULL)`)
	noError(t, err)
	noError(t, db.Close())

	c, err := Open(ctx, path)
	noError(t, err)
	defer c.Close()
	if got, err := c.GuestsWith(ctx, []byte{1}); err != nil || len(got) != 1 || got[0] != (media.Guest{ID: "north", Event: "event", Name: "North stand"}) {
		t.Errorf("the browser's guests are %+v, %v", got, err)
	}
	if got, err := c.PhoneWith(ctx, []byte{2}); err != nil || got.Guest.Name != "Row F" || got.Followed != 7 {
		t.Errorf("the phone is %+v, %v", got, err)
	}
	if got, err := c.Item(ctx, "item"); err != nil || got.GuestName != "Row F" || got.Caption != "goal" || got.Visibility != media.Private {
		t.Errorf("the item is %+v, %v", got, err)
	}
}
