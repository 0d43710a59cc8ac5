-- +goose Up
-- A cue waits until it has begun or has an outcome. Those that began are the air log.
CREATE TABLE cues (
    id        TEXT PRIMARY KEY,
    event     TEXT NOT NULL REFERENCES events,
    item      TEXT NOT NULL,
    guest     TEXT NOT NULL, -- the item's owner
    in_point  INTEGER NOT NULL,
    out_point INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    auto      INTEGER NOT NULL,
    made      INTEGER NOT NULL,
    began     INTEGER,
    played    INTEGER, -- null until a wall has said
    outcome   TEXT NOT NULL
) STRICT;
CREATE INDEX cues_open ON cues (event) WHERE outcome = '';
CREATE INDEX cues_aired ON cues (event, began) WHERE began IS NOT NULL;
CREATE INDEX cues_by_item ON cues (item);

CREATE TABLE marks (
    id      TEXT PRIMARY KEY,
    event   TEXT NOT NULL REFERENCES events,
    instant INTEGER NOT NULL,
    made    INTEGER NOT NULL
) STRICT;
CREATE INDEX marks_by_age ON marks (made);

CREATE TABLE walls (
    event    TEXT PRIMARY KEY REFERENCES events,
    blackout INTEGER NOT NULL
) STRICT;
