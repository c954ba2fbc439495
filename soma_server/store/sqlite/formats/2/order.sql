ALTER TABLE states ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;  -- its own, or an inherited one
ALTER TABLE states ADD COLUMN owed INTEGER NOT NULL DEFAULT 0;      -- what is unpaid of its cost

-- Claims read these two in the order of `Record.rank`. Work that is not yet due, behind its order
-- key or parked has a `retry_at`, and so is in neither.
DROP INDEX states_ready;
CREATE INDEX states_ready ON states (mailbox, ((100 - priority) * 17592186044416 + seq))
    WHERE status = 'queued' AND retry_at IS NULL AND owed = 0;
CREATE INDEX states_unpaid ON states (mailbox, ((100 - priority) * 17592186044416 + seq), owed)
    WHERE status = 'queued' AND retry_at IS NULL AND owed > 0;

-- How many of a mailbox's queued envelopes have each `Record.held_back`.
CREATE TABLE held_back (
    mailbox TEXT NOT NULL,
    reason  TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (mailbox, reason)
) STRICT, WITHOUT ROWID;

-- One row for each order key that has an open envelope.
CREATE TABLE order_keys (
    line TEXT PRIMARY KEY,             -- a hash of the sender, the addressee and the key
    head TEXT NOT NULL                 -- the id that has the key, or '' between two turns
) STRICT, WITHOUT ROWID;

-- The envelopes behind each head.
CREATE TABLE order_queue (
    line TEXT NOT NULL,
    seq  INTEGER NOT NULL,
    PRIMARY KEY (line, seq)
) STRICT, WITHOUT ROWID;

-- The columns are the fields of `WorkLimit`.
CREATE TABLE work_limits (
    agent         TEXT PRIMARY KEY,
    max_in_flight INTEGER,
    in_flight     INTEGER NOT NULL,
    resuming      INTEGER NOT NULL,
    rate          INTEGER,
    rate_period_s REAL NOT NULL,
    starts        INTEGER NOT NULL,
    opens_at      REAL NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX work_limits_due ON work_limits (opens_at);

-- An agent's last `rate` starts.
CREATE TABLE recent_starts (
    agent  TEXT NOT NULL,
    number INTEGER NOT NULL,
    at     REAL NOT NULL,
    PRIMARY KEY (agent, number)
) STRICT, WITHOUT ROWID;
