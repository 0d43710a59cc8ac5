-- +goose Up
ALTER TABLE items ADD COLUMN lenders TEXT NOT NULL DEFAULT ''; -- other guests' phones that hold it, with commas between
ALTER TABLE items ADD COLUMN demand INTEGER NOT NULL DEFAULT 0;

DROP INDEX items_to_collect;
CREATE INDEX items_to_collect ON items (guest, quality)
    WHERE state = 'live' AND NOT on_server AND (wanted OR asked > 1 OR demand > 1);
