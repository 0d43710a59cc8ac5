-- +goose Up
CREATE TABLE favourites (
    guest TEXT NOT NULL,
    item  TEXT NOT NULL,
    event TEXT NOT NULL REFERENCES events,
    PRIMARY KEY (guest, item)
) STRICT;

CREATE TABLE reports (
    item    TEXT NOT NULL,
    guest   TEXT NOT NULL, -- who reported it
    event   TEXT NOT NULL REFERENCES events,
    reason  TEXT NOT NULL,
    words   TEXT NOT NULL,
    made    INTEGER NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0, -- an organiser has dealt with it
    PRIMARY KEY (item, guest)
) STRICT;
CREATE INDEX reports_open ON reports (event, guest) WHERE NOT settled;
