-- +goose Up
-- A guest may have several phones, and may upload a file that a phone holds.
ALTER TABLE items ADD COLUMN spares TEXT NOT NULL DEFAULT ''; -- the other phones that hold it, with commas between
ALTER TABLE items ADD COLUMN uploaded INTEGER NOT NULL DEFAULT 0;
UPDATE items SET uploaded = 1 WHERE phone IS NULL;

DROP INDEX items_by_phone;
DROP INDEX items_to_collect;
CREATE INDEX items_by_version ON items (guest, version);
CREATE INDEX items_to_collect ON items (guest, quality)
    WHERE state = 'live' AND NOT on_server AND (wanted OR asked > 1);

-- Erasing a guest finds these.
CREATE INDEX links_by_guest ON links (guest, event);
CREATE INDEX reports_by_guest ON reports (guest);
