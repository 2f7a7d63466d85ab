-- How to take back each owner's last change to reminders and preferences.
CREATE TABLE reversals (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    -- Shared by the writes that one message made.
    change TEXT NOT NULL,
    -- JSON: the step that takes one write back.
    reversal TEXT NOT NULL
) STRICT;

CREATE INDEX reversals_by_owner ON reversals (owner, id);
