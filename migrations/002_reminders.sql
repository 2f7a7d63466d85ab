-- Times are Unix seconds. AUTOINCREMENT keeps a cancelled reminder's id from naming a later one.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    text TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    delivered_at INTEGER,
    -- Counts each owner's deliveries, so that a client can ask for those after the last it saw.
    delivery INTEGER,
    UNIQUE (owner, delivery)
) STRICT;

CREATE INDEX reminders_pending ON reminders (due_at) WHERE delivery IS NULL;

CREATE TABLE preferences (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (owner, key)
) STRICT, WITHOUT ROWID;
