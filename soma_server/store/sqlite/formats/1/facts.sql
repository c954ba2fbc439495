-- A shelf is a space's shared facts, or one agent's private facts in it. Shared facts that were
-- stored on a public node have a shelf of their own, whose owner is '*'.
CREATE TABLE fact_shelves (
    shelf   INTEGER PRIMARY KEY,
    space   TEXT NOT NULL,
    private INTEGER NOT NULL CHECK (private IN (0, 1)),
    owner   TEXT NOT NULL CHECK (private = 1 OR owner IN ('', '*')),
    issued  INTEGER NOT NULL DEFAULT 0,  -- never falls, so a forgotten id is not used again
    facts   INTEGER NOT NULL DEFAULT 0,
    length  INTEGER NOT NULL DEFAULT 0,
    UNIQUE (space, private, owner)
) STRICT;

CREATE TABLE facts (
    row          INTEGER PRIMARY KEY,  -- the shelf in the high half, a serial in the low half
    shelf        INTEGER NOT NULL,
    at           REAL NOT NULL,
    thread       TEXT,
    key          TEXT,
    supersedes   INTEGER,
    length       INTEGER NOT NULL,
    asks         INTEGER NOT NULL,
    author_terms TEXT NOT NULL,
    terms        TEXT NOT NULL,  -- kept for ranking, and to undo exactly what was indexed
    owner        TEXT NOT NULL,
    author       TEXT,
    source       TEXT,
    text         TEXT NOT NULL
) STRICT;

CREATE INDEX facts_by_time ON facts (shelf, at);
CREATE INDEX facts_by_thread ON facts (shelf, thread, at) WHERE thread IS NOT NULL;
CREATE INDEX facts_by_key ON facts (shelf, key, at) WHERE key IS NOT NULL;
CREATE INDEX facts_with_keys ON facts (row, key, at) WHERE key IS NOT NULL;
CREATE INDEX facts_by_supersedes ON facts (supersedes, shelf, at) WHERE supersedes IS NOT NULL;

CREATE TABLE fact_vectors (
    row    INTEGER PRIMARY KEY,
    model  TEXT NOT NULL,
    vector BLOB NOT NULL
) STRICT;

-- The shared facts of a result that is not yet paid for. Each has its row in `facts` reserved.
CREATE TABLE withheld_facts (
    row          INTEGER PRIMARY KEY,
    shelf        INTEGER NOT NULL,
    at           REAL NOT NULL,
    thread       TEXT,
    key          TEXT,
    supersedes   INTEGER,
    length       INTEGER NOT NULL,
    asks         INTEGER NOT NULL,
    author_terms TEXT NOT NULL,
    terms        TEXT NOT NULL,
    owner        TEXT NOT NULL,
    author       TEXT,
    source       TEXT NOT NULL,
    text         TEXT NOT NULL,
    model        TEXT,
    vector       BLOB
) STRICT;
CREATE INDEX withheld_facts_by_source ON withheld_facts (source);
CREATE INDEX withheld_facts_by_supersedes ON withheld_facts (supersedes)
    WHERE supersedes IS NOT NULL;

-- Terms arrive analysed. The token characters are those of `memory.text.TERM_PUNCTUATION`.
CREATE VIRTUAL TABLE fact_terms USING fts5 (
    terms, content = '', detail = none, columnsize = 0,
    tokenize = "ascii tokenchars '_.+#*@'"
);
INSERT INTO fact_terms (fact_terms, rank) VALUES ('secure-delete', 1);
-- Twice the usual, so that a bulk load rewrites each posting less often.
INSERT INTO fact_terms (fact_terms, rank) VALUES ('automerge', 8);
