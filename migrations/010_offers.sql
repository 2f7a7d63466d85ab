-- Changes that kb has offered to make. The user's next message takes the row, so a yes works once.
CREATE TABLE offers (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    -- Null when the client keeps the history itself.
    conversation TEXT,
    -- A hash of the question and the reply that made the offer.
    exchange INTEGER NOT NULL,
    -- JSON: the exact changes.
    offer TEXT NOT NULL,
    -- Unix seconds.
    expires_at INTEGER NOT NULL,
    FOREIGN KEY (owner, conversation) REFERENCES conversations (owner, id) ON DELETE CASCADE
) STRICT;

CREATE INDEX offers_by_owner ON offers (owner, conversation);
