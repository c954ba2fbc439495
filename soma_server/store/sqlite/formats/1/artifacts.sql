-- Bytes on their way in, and then the bytes of an artifact.
CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    size       INTEGER NOT NULL,
    ref        TEXT,                   -- set once it is whole
    discard_at REAL                    -- NULL while an artifact rests on it
) STRICT, WITHOUT ROWID;
CREATE INDEX uploads_to_discard ON uploads (discard_at) WHERE discard_at IS NOT NULL;

CREATE TABLE chunks (
    upload TEXT NOT NULL,
    start  INTEGER NOT NULL,
    digest BLOB NOT NULL,              -- SHA-256 of data
    data   BLOB NOT NULL,
    PRIMARY KEY (upload, start)
) STRICT;

CREATE TABLE artifacts (
    ref       TEXT PRIMARY KEY,
    upload    TEXT NOT NULL,
    size      INTEGER NOT NULL,
    stored_at REAL NOT NULL,           -- when it was last uploaded
    public    INTEGER NOT NULL         -- whether it was ever uploaded to a public node
) STRICT, WITHOUT ROWID;

-- Those who stored an artifact or were sent it.
CREATE TABLE artifact_readers (
    ref   TEXT NOT NULL,
    agent TEXT NOT NULL,
    PRIMARY KEY (ref, agent)
) STRICT, WITHOUT ROWID;

-- The artifacts that an envelope names, or that came back with its result.
CREATE TABLE artifact_links (
    envelope INTEGER NOT NULL,
    returned INTEGER NOT NULL,
    place    INTEGER NOT NULL,
    ref      TEXT NOT NULL,
    awaits   TEXT NOT NULL,            -- the sender, until they may read it; empty once it is carried
    PRIMARY KEY (envelope, returned, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX artifact_links_by_ref ON artifact_links (ref, awaits, envelope);
