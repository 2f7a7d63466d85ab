CREATE TABLE grids (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    collection TEXT NOT NULL,
    -- JSON: its columns and its filter.
    definition TEXT NOT NULL,
    -- JSON: the number that stands for each column's question.
    questions TEXT NOT NULL,
    -- Whether a server is to go on with it.
    is_running INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    changed_at REAL NOT NULL DEFAULT (unixepoch('subsec'))
) STRICT;
CREATE INDEX grids_by_owner ON grids (owner, changed_at);

-- A cell serves each of its owner's grids that asks its question. It goes with the version that it quotes.
CREATE TABLE grid_cells (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    owner TEXT NOT NULL,
    question INTEGER NOT NULL,
    -- The models and settings that made it.
    method TEXT NOT NULL,
    cell TEXT NOT NULL,
    PRIMARY KEY (document, owner, question)
) STRICT;

-- A correction outlives a change to its document, so it names that by its id.
CREATE TABLE grid_corrections (
    collection TEXT NOT NULL,
    document INTEGER NOT NULL,
    owner TEXT NOT NULL,
    question INTEGER NOT NULL,
    path TEXT NOT NULL,
    -- Of the file, when the correction was made.
    hash BLOB NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (collection, document, owner, question)
) STRICT;
