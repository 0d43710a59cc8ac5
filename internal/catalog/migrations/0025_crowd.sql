-- +goose Up
-- The sums behind the crowd maps. No row says whose readings are in it.
CREATE TABLE crowd (
    event  TEXT NOT NULL,
    sensor INTEGER NOT NULL,
    minute INTEGER NOT NULL,
    north  INTEGER NOT NULL, -- the cell's row and column
    east   INTEGER NOT NULL,
    -- What may be shown, and what is held back for want of company.
    phones      INTEGER NOT NULL, total      INTEGER NOT NULL, least      INTEGER NOT NULL, most      INTEGER NOT NULL,
    held_phones INTEGER NOT NULL, held_total INTEGER NOT NULL, held_least INTEGER NOT NULL, held_most INTEGER NOT NULL,
    PRIMARY KEY (event, sensor, minute, north, east)
) STRICT, WITHOUT ROWID;

-- The minutes in which a phone has been counted, and not where.
CREATE TABLE crowd_counted (
    phone   TEXT PRIMARY KEY,
    event   TEXT NOT NULL,
    minutes BLOB NOT NULL
) STRICT;
