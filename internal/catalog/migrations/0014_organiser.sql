-- +goose Up
-- An event that was deleted keeps a blank row until all its files are erased.
ALTER TABLE events ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;

CREATE INDEX items_withheld ON items (event, review) WHERE state = 'live' AND review IN ('pending', 'hidden');
-- Without these, removing a guest or a phone would read a whole table.
CREATE INDEX phones_by_guest ON phones (guest);
CREATE INDEX items_by_phone ON items (phone) WHERE phone IS NOT NULL;

-- Live items, counted by what organisers ask about, so that no page has to read
-- them all. The triggers keep it, in a restore too, so it is not journalled.
CREATE TABLE tallies (
    event     TEXT NOT NULL,
    guest     TEXT NOT NULL,
    phones    TEXT NOT NULL, -- that hold the only copies, with commas between; empty if the server rack has one
    wanted    INTEGER NOT NULL,
    private   INTEGER NOT NULL,
    review    TEXT NOT NULL,
    items     INTEGER NOT NULL, -- a Live Photo is one item
    originals INTEGER NOT NULL, -- and two originals
    bytes     INTEGER NOT NULL,
    PRIMARY KEY (event, guest, phones, wanted, private, review)
) STRICT, WITHOUT ROWID;

-- What each live item adds to the tallies.
CREATE VIEW tallied AS SELECT number, event, guest, iif(on_server, '', rtrim(coalesce(phone, '') || ',' || spares, ',')) AS phones,
    NOT on_server AND (wanted OR asked > 1) AS wanted, visibility = 'private' AS private, review,
    pair = '' OR kind = 'photo' AS items, size AS bytes FROM items WHERE state = 'live';

INSERT INTO tallies SELECT event, guest, phones, wanted, private, review, sum(items), count(*), sum(bytes)
    FROM tallied GROUP BY 1, 2, 3, 4, 5, 6;

-- An item is changed by REPLACE, which deletes its row and inserts another.
-- +goose StatementBegin
CREATE TRIGGER tally_insert AFTER INSERT ON items BEGIN
    INSERT INTO tallies SELECT event, guest, phones, wanted, private, review, items, 1, bytes FROM tallied WHERE number = new.number
    ON CONFLICT DO UPDATE SET items = items + excluded.items, originals = originals + 1, bytes = bytes + excluded.bytes;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER tally_delete BEFORE DELETE ON items BEGIN
    INSERT INTO tallies SELECT event, guest, phones, wanted, private, review, -items, -1, -bytes FROM tallied WHERE number = old.number
    ON CONFLICT DO UPDATE SET items = items + excluded.items, originals = originals - 1, bytes = bytes + excluded.bytes;
END;
-- +goose StatementEnd
