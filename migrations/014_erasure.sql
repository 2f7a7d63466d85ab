-- What is left to do before erased text is in no file. A row is added in the transaction that erases.
CREATE TABLE erasure_work (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    step TEXT NOT NULL CHECK (step IN ('copy', 'caches', 'database', 'index')),
    collection TEXT NOT NULL,
    -- For 'copy': the upload, or the mirror or its file.
    origin TEXT,
    queued_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- The documents removed lately, for a question that was being answered meanwhile.
CREATE TABLE tombstones (
    collection TEXT NOT NULL,
    document INTEGER NOT NULL,
    path_hash INTEGER NOT NULL,
    removed_at INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (collection, document)
) STRICT, WITHOUT ROWID;
CREATE INDEX tombstones_by_path ON tombstones (collection, path_hash);

-- Set until its memory is next loaded, so that a turn which began earlier does not store the old summary again.
ALTER TABLE conversations ADD COLUMN is_redacted INTEGER NOT NULL DEFAULT 0;

-- The documents that each stored reply cites or got from a tool, so that a removal need not read every reply.
CREATE TABLE reply_sources (
    collection TEXT NOT NULL,
    -- Empty for a reply that can only have come from the history that a client sent.
    path TEXT NOT NULL,
    turn INTEGER REFERENCES turns ON DELETE CASCADE,
    run INTEGER REFERENCES runs ON DELETE CASCADE
) STRICT;

WITH replies AS (
    SELECT id AS turn, NULL AS run, turn -> 'answer' AS answer, coalesce(
        (SELECT collection FROM runs r
         WHERE r.owner = t.owner AND r.conversation = t.conversation AND r.answer = t.turn -> 'answer'),
        (SELECT collection FROM conversations c WHERE c.owner = t.owner AND c.id = t.conversation)
    ) AS collection FROM turns t
    UNION ALL SELECT NULL, id, answer, collection FROM runs
)
INSERT INTO reply_sources
SELECT DISTINCT collection,
    iif(key = 'table' AND rtrim(atom, '0123456789') GLOB '*#',
        substr(atom, 1, length(rtrim(atom, '0123456789')) - 1), atom),
    turn, run
FROM replies, json_tree(answer)
WHERE type = 'text' AND atom != ''
    AND (key IN ('path', 'table') OR (key IN ('first', 'second') AND path GLOB '*.result'));

INSERT INTO reply_sources
SELECT collection, '', NULL, id FROM runs WHERE conversation IS NULL AND json_array_length(answer, '$.tool_calls') = 0;

CREATE INDEX reply_sources_by_path ON reply_sources (collection, path);
CREATE INDEX reply_sources_by_turn ON reply_sources (turn) WHERE turn IS NOT NULL;
CREATE INDEX reply_sources_by_run ON reply_sources (run) WHERE run IS NOT NULL;

-- So that what a token's holder left can still be found by name.
CREATE TABLE revoked_tokens (owner TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;

-- Whose each uploaded file is. `uploads` remembers only the latest.
CREATE TABLE upload_owners (
    collection TEXT NOT NULL,
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    PRIMARY KEY (collection, name)
) STRICT, WITHOUT ROWID;
REPLACE INTO upload_owners SELECT collection, name, owner FROM uploads WHERE state = 'done' ORDER BY rowid;
