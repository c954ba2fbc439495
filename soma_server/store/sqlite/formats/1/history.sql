-- Every event's salt is derived from this one row.
CREATE TABLE history_secret (secret BLOB NOT NULL) STRICT;
INSERT INTO history_secret VALUES (randomblob(32));

-- In these tables `hub` is another hub's key, or empty for this hub's own history.

-- Each tree from the height of a tile upwards, and each tile's last leaf.
CREATE TABLE history_nodes (
    hub      TEXT NOT NULL,
    height   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hash     BLOB NOT NULL,
    PRIMARY KEY (hub, height, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints (
    hub  TEXT NOT NULL,
    role TEXT NOT NULL,                -- latest, importing or imported
    note TEXT NOT NULL,
    PRIMARY KEY (hub, role)
) STRICT, WITHOUT ROWID;

CREATE TABLE history_conflicts (
    hub         TEXT NOT NULL,
    digest      BLOB NOT NULL,         -- SHA-256 of offered, which may be too long for an index
    offered     TEXT NOT NULL,
    held        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    at          REAL NOT NULL,
    consistency BLOB NOT NULL,         -- its hashes, end to end
    PRIMARY KEY (hub, digest)
) STRICT;

CREATE TABLE imported_events (
    hub           TEXT NOT NULL,
    seq           INTEGER NOT NULL,
    commitment    BLOB NOT NULL,
    envelope_hash BLOB,
    envelope_id   TEXT,                -- where the opening has the envelope
    opening       BLOB,                -- a soma.v1.Opening
    PRIMARY KEY (hub, seq)
) STRICT;
CREATE INDEX imported_by_hash ON imported_events (hub, envelope_hash, seq)
    WHERE envelope_hash IS NOT NULL;
CREATE INDEX imported_by_id ON imported_events (hub, envelope_id, seq)
    WHERE envelope_id IS NOT NULL;

-- The latest checkpoint that each anchor took.
CREATE TABLE anchors (
    name      TEXT PRIMARY KEY,
    size      INTEGER NOT NULL,
    reference TEXT NOT NULL,
    due_at    REAL NOT NULL,           -- until then, no process publishes to it
    failures  INTEGER NOT NULL,
    problem   TEXT NOT NULL
) STRICT;
