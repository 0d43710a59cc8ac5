-- +goose Up
-- The rows that have been written since the last snapshot. Triggers fill it.
CREATE TABLE journal (
    seq    INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL, -- the row's table
    key    TEXT NOT NULL  -- its primary key, as a JSON array
) STRICT;
