-- +goose Up
-- The phones whose owners share their sensor logs.
CREATE TABLE shared_logs (
    phone        TEXT PRIMARY KEY REFERENCES phones,
    clock_offset INTEGER NOT NULL -- as first measured, so that no reading ever moves
) STRICT;

-- The Parquet files of those logs that are on the server rack.
CREATE TABLE log_files (
    key     TEXT PRIMARY KEY,
    phone   TEXT NOT NULL REFERENCES phones,
    day     INTEGER NOT NULL, -- since 1970, in UTC
    size    INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    written INTEGER NOT NULL,
    damaged INTEGER NOT NULL DEFAULT 0,
    pages   BLOB NOT NULL
) STRICT;

CREATE INDEX log_files_by_phone ON log_files (phone, day, written);
CREATE INDEX log_files_damaged ON log_files (key) WHERE damaged;
