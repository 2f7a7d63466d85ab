-- A collection's documents as one model cuts and embeds them. A collection has one live build,
-- and a second beside it while `kb reindex` runs.
CREATE TABLE builds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL,
    live INTEGER NOT NULL,
    uid TEXT NOT NULL,
    -- JSON; null when no model could be had.
    model TEXT,
    documents INTEGER NOT NULL DEFAULT 0,
    passages INTEGER NOT NULL DEFAULT 0,
    terms INTEGER NOT NULL DEFAULT 0,
    -- The last index work that was flushed, and the points written since the index was last new.
    applied INTEGER NOT NULL DEFAULT 0,
    writes INTEGER NOT NULL DEFAULT 0,
    -- The name of its index on a Qdrant server.
    published TEXT,
    -- Whether it copies what another machine publishes there. `applied` is then the last revision copied.
    is_copy INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, live)
) STRICT;

-- One row, by which a Qdrant server knows the data folder that writes a collection.
CREATE TABLE identity (id TEXT NOT NULL) STRICT;
INSERT INTO identity VALUES (lower(hex(randomblob(16))));

CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
    id INTEGER NOT NULL,
    origin TEXT NOT NULL,
    path TEXT NOT NULL,
    -- Size and times of the file, which spare reading it again.
    signature TEXT NOT NULL,
    hash BLOB NOT NULL,
    -- Versions and settings of what read and cut it.
    recipe TEXT NOT NULL,
    title TEXT,
    date TEXT,
    passages INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    read_at TEXT NOT NULL,
    stale TEXT,
    warnings TEXT NOT NULL,
    UNIQUE (build, id)
) STRICT;

-- Apart from `documents`, so that listing them reads no text.
CREATE TABLE contents (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    terms BLOB NOT NULL,
    content TEXT NOT NULL
) STRICT;

CREATE TABLE passages (
    key INTEGER PRIMARY KEY,
    build INTEGER NOT NULL,
    point INTEGER NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    -- Of the text that is embedded.
    hash BLOB NOT NULL,
    terms BLOB NOT NULL,
    chunk TEXT NOT NULL,
    UNIQUE (build, point),
    UNIQUE (document, ordinal)
) STRICT;
CREATE INDEX passages_by_hash ON passages (hash, build);

CREATE TABLE awaiting_vectors (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    build INTEGER NOT NULL
) STRICT;

-- How many passages and documents hold each term.
CREATE TABLE vocabulary (
    build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
    term INTEGER NOT NULL,
    passages INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    PRIMARY KEY (build, term)
) STRICT, WITHOUT ROWID;

CREATE TABLE vectors (
    fingerprint TEXT NOT NULL,
    hash BLOB NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (hash, fingerprint)
) STRICT;

-- Vectors whose passages have gone. They stay until the sync ends, since a rename wants them back.
CREATE TABLE released_vectors (
    collection TEXT NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (collection, hash)
) STRICT, WITHOUT ROWID;

-- What the index does not yet match: a passage, its vector alone, or a document's own record.
CREATE TABLE index_work (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('passage', 'vector', 'document')),
    -- The id of the point or document.
    target INTEGER NOT NULL
) STRICT;
CREATE INDEX index_work_by_build ON index_work (build, sequence);

CREATE TABLE sources (
    collection TEXT NOT NULL,
    origin TEXT NOT NULL,
    label TEXT NOT NULL,
    is_folder INTEGER NOT NULL,
    device INTEGER NOT NULL,
    PRIMARY KEY (collection, origin)
) STRICT;

CREATE TABLE exclusions (
    collection TEXT NOT NULL,
    -- Otherwise the pattern is the real path of one file or folder.
    is_glob INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    PRIMARY KEY (collection, is_glob, pattern)
) STRICT;

CREATE TABLE unread_files (
    collection TEXT NOT NULL,
    origin TEXT NOT NULL,
    path TEXT NOT NULL,
    signature TEXT NOT NULL,
    failed INTEGER NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (collection, origin)
) STRICT;
