-- +goose Up
-- A clip has a row once its sound has been compared with that of its neighbours.
CREATE TABLE matches (
    item  TEXT PRIMARY KEY,
    event TEXT NOT NULL,
    open  INTEGER NOT NULL, -- whether the whole event could see it then
    lags  TEXT NOT NULL     -- JSON: by item, the nanoseconds after this one that it began
) STRICT;
CREATE INDEX matches_by_event ON matches (event);

-- Moments are found afresh from the clips. A row keeps the id and the name of
-- whichever moment lies where it says.
CREATE TABLE moments (
    id     TEXT PRIMARY KEY,
    event  TEXT NOT NULL,
    found  INTEGER NOT NULL,
    starts INTEGER NOT NULL,
    ends   INTEGER NOT NULL,
    name   TEXT NOT NULL
) STRICT;
CREATE INDEX moments_by_event ON moments (event, found);

CREATE INDEX items_clips ON items (event) WHERE state = 'live' AND kind != 'photo';
