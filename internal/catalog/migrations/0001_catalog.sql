-- +goose Up
-- Times are Unix milliseconds, and durations milliseconds. Credentials are
-- stored only as their SHA-256.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE events (
    id           TEXT PRIMARY KEY,
    code         TEXT NOT NULL UNIQUE,
    name         TEXT NOT NULL,
    zone         TEXT NOT NULL,
    starts       INTEGER NOT NULL,
    ends         INTEGER,
    collect      TEXT NOT NULL,
    venue_lat    REAL,
    venue_lon    REAL,
    venue_radius REAL
) STRICT;

-- One browser's credential can stand for a guest in each of several events.
-- A guest who joined with a phone has none: the phone has its own.
CREATE TABLE guests (
    id         TEXT PRIMARY KEY,
    event      TEXT NOT NULL REFERENCES events,
    name       TEXT NOT NULL,
    credential BLOB,
    UNIQUE (credential, event)
) STRICT;

CREATE TABLE phones (
    id         TEXT PRIMARY KEY,
    guest      TEXT NOT NULL REFERENCES guests,
    credential BLOB NOT NULL UNIQUE,
    followed   INTEGER NOT NULL DEFAULT 0 -- the last entry of its feed that is recorded
) STRICT;

-- A row outlives its item, so that a deleted file is not published again and
-- a lost one comes back as it was.
CREATE TABLE items (
    number         INTEGER PRIMARY KEY AUTOINCREMENT,
    id             TEXT NOT NULL UNIQUE,
    event          TEXT NOT NULL REFERENCES events,
    guest          TEXT NOT NULL REFERENCES guests,
    phone          TEXT REFERENCES phones,
    state          TEXT NOT NULL,
    version        INTEGER NOT NULL,
    epoch          INTEGER NOT NULL,
    published      INTEGER NOT NULL,
    visibility     TEXT NOT NULL,
    caption        TEXT NOT NULL,
    asked          INTEGER NOT NULL,
    wanted         INTEGER NOT NULL,
    on_phone       INTEGER NOT NULL,
    on_server      INTEGER NOT NULL,
    name           TEXT NOT NULL,
    size           INTEGER NOT NULL,
    digest         BLOB NOT NULL,
    kind           TEXT NOT NULL,
    format         TEXT NOT NULL,
    starts         INTEGER NOT NULL,
    time_source    TEXT NOT NULL,
    duration       INTEGER NOT NULL,
    width          INTEGER NOT NULL,
    height         INTEGER NOT NULL,
    lat            REAL,
    lon            REAL,
    device         TEXT NOT NULL,
    codec          TEXT NOT NULL,
    hdr            INTEGER NOT NULL,
    live_id        TEXT NOT NULL,
    quality        REAL NOT NULL,
    quality_source TEXT NOT NULL, -- empty while the item is not rated
    curve          BLOB
) STRICT;

CREATE INDEX items_by_digest ON items (guest, digest);
CREATE INDEX items_by_phone ON items (phone, version) WHERE phone IS NOT NULL;
CREATE INDEX items_to_collect ON items (phone, quality)
    WHERE state = 'live' AND NOT on_server AND (wanted OR asked > 1);
CREATE INDEX guests_by_event ON guests (event);

CREATE TABLE changes (
    seq   INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    item  TEXT -- null for a change to the event or its guests
) STRICT;

-- How far each follower of the change log has got.
CREATE TABLE cursors (
    follower TEXT PRIMARY KEY,
    seq      INTEGER NOT NULL
) STRICT;

-- Maps that the summarizer has yet to run. Asking again makes a new id, so
-- the result of an older run does not settle the newer request.
CREATE TABLE tasks (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    phone TEXT NOT NULL, -- where the input lies; empty for the server rack
    item  TEXT NOT NULL,
    UNIQUE (phone, item)
) STRICT;

-- The Parquet files of the search index that are on the server rack.
CREATE TABLE index_parts (
    event    TEXT NOT NULL,
    part     INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (event, part)
) STRICT;
