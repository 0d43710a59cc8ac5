-- +goose Up
ALTER TABLE items ADD COLUMN ordered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN damaged INTEGER NOT NULL DEFAULT 0;

CREATE INDEX items_in_demand ON items (demand) WHERE state = 'live' AND demand > 1;
CREATE INDEX items_unpinned ON items (event, phone)
    WHERE state = 'live' AND on_server AND on_phone AND NOT uploaded AND NOT wanted AND asked < 2;

-- Copies that the catalog has given up, and whose files may still be on the server rack.
CREATE TABLE evictions (
    item TEXT PRIMARY KEY
) STRICT;

-- The tallies now count lenders among the phones, and demand as being wanted.
DROP VIEW tallied;
CREATE VIEW tallied AS SELECT number, event, guest,
    iif(on_server, '', trim(rtrim(iif(on_phone, phone, '') || ',' || spares, ',') || ',' || lenders, ',')) AS phones,
    NOT on_server AND (wanted OR asked > 1 OR demand > 1) AS wanted, visibility = 'private' AS private, review,
    pair = '' OR kind = 'photo' AS items, size AS bytes FROM items WHERE state = 'live';

DELETE FROM tallies;
INSERT INTO tallies SELECT event, guest, phones, wanted, private, review, sum(items), count(*), sum(bytes)
    FROM tallied GROUP BY 1, 2, 3, 4, 5, 6;
