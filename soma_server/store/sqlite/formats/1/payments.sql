-- One row for each envelope that costs something.
CREATE TABLE payments (
    seq              INTEGER PRIMARY KEY,  -- the envelope's
    id               TEXT NOT NULL,
    amount           INTEGER NOT NULL,
    updated_at       REAL NOT NULL,
    state            TEXT NOT NULL,
    asset            TEXT NOT NULL,
    network          TEXT NOT NULL,
    payer            TEXT NOT NULL,
    pay_to           TEXT NOT NULL,
    transaction_hash TEXT NOT NULL,
    reason           TEXT NOT NULL,
    payload          TEXT,
    valid_before     REAL NOT NULL,
    due_at           REAL,
    tries            INTEGER NOT NULL,
    doubts           INTEGER NOT NULL,
    CHECK (payload IS NULL OR state IN ('authorized', 'pending'))
) STRICT;
CREATE INDEX payments_by_state ON payments (state, seq);
CREATE INDEX payments_due ON payments (due_at) WHERE due_at IS NOT NULL;

-- Every authorisation that was accepted, and the one envelope that it may pay for.
CREATE TABLE authorizations (
    digest   BLOB PRIMARY KEY,             -- SHA-256 of the payer and the nonce
    envelope TEXT NOT NULL
) STRICT, WITHOUT ROWID;
