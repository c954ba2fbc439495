-- What each agent has recorded for an envelope.
CREATE TABLE journal_entries (
    envelope INTEGER NOT NULL,
    agent    TEXT NOT NULL,
    kind     TEXT NOT NULL,            -- step, state, or output, of which only the key is here
    key      TEXT NOT NULL,
    seq      INTEGER NOT NULL,         -- that of its event
    value    TEXT NOT NULL,            -- JSON
    PRIMARY KEY (envelope, agent, kind, key)
) STRICT;
CREATE INDEX steps_in_order ON journal_entries (envelope, agent, seq) WHERE kind = 'step';

-- The children that have a key, or that their parent has suspended on.
CREATE TABLE child_links (
    child    INTEGER PRIMARY KEY,
    parent   INTEGER NOT NULL,
    name     TEXT,                     -- the parent's id, a line break and the key
    failures INTEGER NOT NULL,         -- the parent's failed attempts when the key was last used
    awaited  INTEGER NOT NULL,         -- the parent's last attempt that suspended on it, or 0
    position INTEGER                   -- its place among its parent's children, once it has ended
) STRICT;
CREATE UNIQUE INDEX child_links_by_name ON child_links (name) WHERE name IS NOT NULL;
CREATE INDEX child_links_by_end ON child_links (parent, position) WHERE position IS NOT NULL;

CREATE TABLE questions (
    seq         INTEGER PRIMARY KEY,   -- that of its `ask` event
    id          TEXT NOT NULL UNIQUE,
    envelope_id TEXT NOT NULL,
    asker       TEXT NOT NULL,
    key         TEXT NOT NULL,
    addressee   TEXT NOT NULL,
    text        TEXT NOT NULL,
    options     TEXT NOT NULL,         -- JSON
    asked_at    REAL NOT NULL,
    expires_at  REAL,
    status      TEXT NOT NULL,
    answer      TEXT,                  -- JSON
    answered_by TEXT,
    message_id  TEXT,                  -- of the answer
    root        INTEGER NOT NULL,
    lineage     TEXT NOT NULL          -- the numbers of its envelope and all above it, in spaces
) STRICT;
CREATE INDEX questions_by_key ON questions (envelope_id, asker, key);
CREATE INDEX open_questions ON questions (seq) WHERE status = 'open';
CREATE INDEX open_questions_by_addressee ON questions (addressee, seq) WHERE status = 'open';
CREATE INDEX open_questions_by_root ON questions (root, seq) WHERE status = 'open';

-- Output, progress and questions that the other hub of a crossed envelope has yet to be told.
CREATE TABLE forwarded_events (
    envelope INTEGER NOT NULL,
    number   INTEGER NOT NULL,
    body     BLOB NOT NULL,            -- a soma.v1.PeerEvent
    PRIMARY KEY (envelope, number)
) STRICT;
