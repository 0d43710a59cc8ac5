-- +goose Up
-- The picture of a venue's plan. Where it lies is among the event's settings.
CREATE TABLE plans (
    event   TEXT PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    picture BLOB NOT NULL
) STRICT;
