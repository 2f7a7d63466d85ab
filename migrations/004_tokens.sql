CREATE TABLE tokens (
    name        TEXT PRIMARY KEY,
    -- Unique to this token, so a later one of the same name inherits nothing.
    owner       TEXT NOT NULL UNIQUE,
    sha256      BLOB NOT NULL UNIQUE,
    rights      TEXT NOT NULL CHECK (rights IN ('read', 'write')),
    -- A JSON list of names, or null for every collection.
    collections TEXT NOT NULL,
    created_at  TEXT NOT NULL
) STRICT;

-- Rows are in order of arrival, which is the order in which they are ingested.
CREATE TABLE uploads (
    id         TEXT NOT NULL UNIQUE,
    owner      TEXT NOT NULL,
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('queued', 'ingesting', 'done', 'failed')),
    document   TEXT,
    reason     TEXT
) STRICT;
