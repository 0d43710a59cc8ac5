-- +goose Up
ALTER TABLE events ADD COLUMN upload_only INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN reveal INTEGER;
ALTER TABLE events ADD COLUMN settings TEXT NOT NULL DEFAULT '{}'; -- JSON

ALTER TABLE items ADD COLUMN named TEXT NOT NULL DEFAULT ''; -- guests' ids, with commas between
ALTER TABLE items ADD COLUMN review TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN place_hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN pair TEXT NOT NULL DEFAULT ''; -- the other half of a Live Photo

-- A guest may have several browsers, so credentials move to a table of their own.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE old_guests AS SELECT * FROM guests;
DROP TABLE guests;

CREATE TABLE guests (
    id       TEXT PRIMARY KEY,
    event    TEXT NOT NULL REFERENCES events,
    name     TEXT NOT NULL,
    role     TEXT NOT NULL DEFAULT '',
    section  TEXT NOT NULL DEFAULT '',
    off_wall INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX guests_by_event ON guests (event);

-- One browser's credential can stand for a guest in each of several events.
CREATE TABLE credentials (
    id         INTEGER PRIMARY KEY,
    credential BLOB NOT NULL,
    event      TEXT NOT NULL REFERENCES events,
    guest      TEXT NOT NULL REFERENCES guests,
    UNIQUE (credential, event)
) STRICT;
CREATE INDEX credentials_by_guest ON credentials (guest);

INSERT INTO guests (id, event, name) SELECT id, event, name FROM old_guests;
INSERT INTO credentials (credential, event, guest) SELECT credential, event, id FROM old_guests WHERE credential IS NOT NULL;
DROP TABLE old_guests;

-- URLs that grant something to whoever has them.
CREATE TABLE links (
    key     TEXT PRIMARY KEY, -- the SHA-256 of its secret, in hexadecimal
    purpose TEXT NOT NULL,
    event   TEXT NOT NULL REFERENCES events,
    guest   TEXT NOT NULL, -- who made it; empty for the organiser
    subject TEXT NOT NULL,
    made    INTEGER NOT NULL,
    expires INTEGER
) STRICT;
CREATE INDEX links_by_subject ON links (event, purpose, subject);
