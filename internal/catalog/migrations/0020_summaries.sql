-- +goose Up
-- What a job's map made of an item's original. An empty one says that there was
-- nothing to measure, as in a clip with no sound track.
CREATE TABLE summaries (
    seq   INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    item  TEXT NOT NULL,
    job   TEXT NOT NULL,
    data  BLOB NOT NULL,
    UNIQUE (item, job)
) STRICT;

CREATE INDEX summaries_by_job ON summaries (job, seq);
