-- Writes that carry a request_id, so that a repeat is known.
CREATE TABLE requests (
    scope      TEXT NOT NULL,
    request_id TEXT NOT NULL,
    digest     BLOB NOT NULL,          -- of what was asked
    reply      BLOB NOT NULL,
    PRIMARY KEY (scope, request_id)
) STRICT, WITHOUT ROWID;

-- Receipts and breaches.
CREATE TABLE evidence (
    seq      INTEGER PRIMARY KEY,
    agent    TEXT NOT NULL,
    at       REAL NOT NULL,
    envelope INTEGER UNIQUE,           -- a receipt's
    receipt  BLOB,                     -- a soma.v1.Receipt
    offence  BLOB,                     -- names a breach, so that a repeat does not count again
    rule     TEXT,
    CHECK ((receipt IS NULL) <> (offence IS NULL))
) STRICT;
CREATE UNIQUE INDEX evidence_by_offence ON evidence (offence) WHERE offence IS NOT NULL;
CREATE INDEX evidence_by_agent ON evidence (agent);

-- Accepted envelopes in the last hour. Kept only while there is a quota.
CREATE TABLE quota_minutes (
    sender TEXT NOT NULL,
    minute INTEGER NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (sender, minute)
) STRICT, WITHOUT ROWID;

-- REAL, so that no report can overflow a sum. Money is in nano-dollars.
CREATE TABLE usage_hours (
    hour            INTEGER NOT NULL,
    agent           TEXT NOT NULL,
    completed       REAL NOT NULL,
    spent           REAL NOT NULL,
    prices          REAL NOT NULL,
    reported_cost   REAL NOT NULL,
    tokens          REAL NOT NULL,
    cpu_seconds     REAL NOT NULL,
    bytes_out       REAL NOT NULL,
    storage_writes  REAL NOT NULL,
    external_calls  REAL NOT NULL,
    measured_tokens REAL NOT NULL,
    measured_bytes  REAL NOT NULL,
    measured_writes REAL NOT NULL,
    PRIMARY KEY (hour, agent)
) STRICT, WITHOUT ROWID;
