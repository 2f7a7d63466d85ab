CREATE TABLE conversations (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    collection TEXT NOT NULL,
    -- The first question.
    title TEXT NOT NULL,
    -- JSON: the summary, and what still waits for the user.
    state TEXT NOT NULL,
    -- How many of the latest turns memory holds whole; the summary stands for the rest.
    kept INTEGER NOT NULL,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (owner, id)
) STRICT;

CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    -- JSON: the question, its answer, and a provider's own fields.
    turn TEXT NOT NULL,
    FOREIGN KEY (owner, conversation) REFERENCES conversations (owner, id) ON DELETE CASCADE
) STRICT;

CREATE INDEX turns_by_conversation ON turns (owner, conversation, id);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    conversation TEXT,
    collection TEXT NOT NULL,
    at TEXT NOT NULL,
    question TEXT NOT NULL,
    ms INTEGER NOT NULL,
    -- JSON; a run has an answer or an error.
    answer TEXT,
    error TEXT
) STRICT;

CREATE INDEX runs_by_owner ON runs (owner, id);
CREATE INDEX runs_by_conversation ON runs (owner, conversation) WHERE conversation IS NOT NULL;
