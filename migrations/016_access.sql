-- Everyone who has signed in, with the groups of their latest sign-in.
CREATE TABLE accounts (
    owner TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- JSON: a list of names.
    groups TEXT NOT NULL,
    -- Why no list of groups came.
    groups_fault TEXT,
    -- Unix seconds, as all times here are.
    signed_in_at INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    -- Of the sign-in that began it, which can begin no other.
    nonce TEXT PRIMARY KEY,
    -- Of its cookie; null once the user has signed out.
    sha256 BLOB UNIQUE,
    owner TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- A personal token has its user as its owner, and each user names their own.
ALTER TABLE tokens RENAME TO earlier_tokens;
CREATE TABLE tokens (
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    sha256 BLOB NOT NULL UNIQUE,
    rights TEXT NOT NULL CHECK (rights IN ('read', 'write')),
    -- A JSON list of names, or null for every collection.
    collections TEXT NOT NULL,
    created_at TEXT NOT NULL,
    groups TEXT NOT NULL DEFAULT '[]',
    expires_at INTEGER,
    is_personal INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (owner, name)
) STRICT;
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE NOT is_personal;
INSERT INTO tokens (name, owner, sha256, rights, collections, created_at) SELECT * FROM earlier_tokens;
DROP TABLE earlier_tokens;

-- Who may read a file, or all that is in a folder. A row is never updated, so a collection's count of rows and its
-- highest id tell whether its restrictions have changed.
CREATE TABLE restrictions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL,
    path TEXT NOT NULL,
    origin TEXT,
    groups TEXT NOT NULL,
    user TEXT,
    upload TEXT,
    moved_from TEXT
) STRICT;
CREATE INDEX restrictions_by_collection ON restrictions (collection, id);

-- The restricted files that have left their places, by which they are known if they turn up elsewhere.
CREATE TABLE departures (
    collection TEXT NOT NULL,
    hash BLOB NOT NULL,
    -- JSON: the path of each restriction that covered it, and how far below that it was.
    restrictions TEXT NOT NULL,
    -- JSON: hashes of a few pairs of its words. Emptied after some days.
    sketch TEXT NOT NULL,
    left_at INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (collection, hash, restrictions)
) STRICT, WITHOUT ROWID;

-- The tags that an uploader gave a file.
CREATE TABLE upload_tags (
    collection TEXT NOT NULL,
    origin TEXT NOT NULL,
    tags TEXT NOT NULL,
    PRIMARY KEY (collection, origin)
) STRICT, WITHOUT ROWID;

CREATE TABLE audit_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL DEFAULT (unixepoch()),
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    -- JSON: what was done.
    event TEXT NOT NULL
) STRICT;

-- Otherwise the path was not a document's when the reply was stored, as that of a file in the work folder is not.
ALTER TABLE reply_sources ADD COLUMN was_held INTEGER NOT NULL DEFAULT 1;
