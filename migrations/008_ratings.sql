-- What a user says is the right reply to a question. It is erased with its conversation.
CREATE TABLE ratings (
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    question TEXT NOT NULL,
    was_right INTEGER NOT NULL,
    file TEXT,
    answer TEXT,
    PRIMARY KEY (owner, conversation, question),
    FOREIGN KEY (owner, conversation) REFERENCES conversations (owner, id) ON DELETE CASCADE
) STRICT;

ALTER TABLE reminders ADD COLUMN is_dismissed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE uploads ADD COLUMN replaces INTEGER NOT NULL DEFAULT 0;
