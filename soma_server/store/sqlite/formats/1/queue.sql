-- What never changes after a send. Apart from `states`, so that a move rewrites no large body.
CREATE TABLE envelopes (
    seq          INTEGER PRIMARY KEY,  -- that of its first event
    id           TEXT NOT NULL UNIQUE,
    sender       TEXT NOT NULL,
    recipient    TEXT NOT NULL,
    expires_at   REAL NOT NULL,
    max_attempts INTEGER NOT NULL,
    hot_tokens   INTEGER NOT NULL,
    parent_id    TEXT,
    digest       BLOB NOT NULL,        -- SHA-256 of the canonical form
    body         BLOB NOT NULL         -- a soma.v1.Envelope, as signed
) STRICT;
CREATE INDEX envelopes_by_sender ON envelopes (sender);
CREATE INDEX envelopes_by_recipient ON envelopes (recipient);
CREATE INDEX envelopes_by_parent ON envelopes (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE states (
    seq         INTEGER PRIMARY KEY,
    mailbox     TEXT NOT NULL,
    status      TEXT NOT NULL,
    position    INTEGER NOT NULL,
    retry_at    REAL,
    attempt     INTEGER NOT NULL,
    holder      TEXT,
    lease_token TEXT,
    lease_s     REAL,
    lease_until REAL,
    claimed_at  REAL,
    progress    TEXT,
    routing     TEXT,
    trace       TEXT,
    due_at      REAL,
    trail       TEXT,                  -- JSON: the attempts that ended, and who declined
    ledger      TEXT,                  -- its limits and its subtree's money: a JSON list of a Ledger's fields
    result      TEXT,
    CHECK (result IS NULL OR status = 'done')
) STRICT;
-- All partial, so that finished work weighs on none of them.
CREATE INDEX states_ready ON states (mailbox) WHERE status = 'queued' AND retry_at IS NULL;
CREATE INDEX states_ready_again ON states (mailbox, position)
    WHERE status = 'queued' AND retry_at IS NULL AND position > seq;
CREATE INDEX states_by_lease ON states (lease_token) WHERE status = 'claimed';
CREATE INDEX states_due ON states (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX states_not_done ON states (status) WHERE status <> 'done';

CREATE TABLE events (
    seq          INTEGER PRIMARY KEY,
    envelope     INTEGER NOT NULL,
    at           REAL NOT NULL,
    move         TEXT NOT NULL,
    status       TEXT NOT NULL,
    agent        TEXT NOT NULL,
    attempt      INTEGER NOT NULL,
    reason       TEXT NOT NULL,
    output       TEXT,
    content_hash BLOB NOT NULL,        -- stands for reason, output and result once they are erased
    commitment   BLOB NOT NULL
) STRICT;
CREATE INDEX events_by_envelope ON events (envelope);

-- A mailbox too long for an index is stored as its digest.
CREATE TABLE long_lanes (
    digest TEXT PRIMARY KEY,
    lane   TEXT NOT NULL
) STRICT;

-- Kept in step with `states`, so that counting reads no envelope.
CREATE TABLE tallies (
    status  TEXT NOT NULL,
    mailbox TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (status, mailbox)
) STRICT, WITHOUT ROWID;
