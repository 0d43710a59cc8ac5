-- +goose Up
-- Who could see the item before the change, so that only they hear of its going.
-- All three are null unless it was live.
ALTER TABLE changes ADD COLUMN visibility TEXT;
ALTER TABLE changes ADD COLUMN named TEXT;
ALTER TABLE changes ADD COLUMN review TEXT;
