-- +goose Up
CREATE TABLE cuts (
    id       TEXT PRIMARY KEY,
    event    TEXT NOT NULL REFERENCES events,
    moment   TEXT NOT NULL, -- empty for the top moments
    title    TEXT NOT NULL,
    made     INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    state    TEXT NOT NULL,
    note     TEXT NOT NULL,
    size     INTEGER NOT NULL,
    scenes   TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX cuts_by_event ON cuts (event, made);

-- A cue of a cut has no item or guest of its own.
ALTER TABLE cues ADD COLUMN cut TEXT NOT NULL DEFAULT '';
