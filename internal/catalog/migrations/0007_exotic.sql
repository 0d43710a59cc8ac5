-- +goose Up
-- Whether the file is coded in a way that some browsers do not play.
ALTER TABLE items ADD COLUMN exotic INTEGER NOT NULL DEFAULT 0;
