-- +goose Up
CREATE INDEX items_lent ON items (event, lenders) WHERE lenders != '';
