-- +goose Up
-- Resumable uploads. The bytes so far are in the data directory. A row outlives
-- them for a while, to tell a client that missed the last answer what became of them.
CREATE TABLE uploads (
    id       TEXT PRIMARY KEY,
    guest    TEXT NOT NULL,
    size     INTEGER NOT NULL,
    metadata TEXT NOT NULL, -- JSON
    expires  INTEGER NOT NULL,
    item     TEXT NOT NULL, -- empty until it is published
    repeated INTEGER NOT NULL -- the guest had sent the file before
) STRICT;
CREATE INDEX unfinished_uploads ON uploads (guest) WHERE item = '';

CREATE INDEX items_by_live_id ON items (guest, live_id) WHERE live_id != '';
