CREATE TABLE peers (
    name       TEXT PRIMARY KEY,
    public_key TEXT NOT NULL UNIQUE,
    address    TEXT NOT NULL,
    ca         TEXT NOT NULL,
    agents     TEXT NOT NULL,          -- JSON: those that it may address, or none for all
    spaces     TEXT NOT NULL,          -- JSON: those that its envelopes may recall from
    since      INTEGER NOT NULL,       -- the last event before it was pinned
    ticket     BLOB NOT NULL,          -- what its next parcel must bring
    reached_at REAL,
    problem    TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- What each peer has yet to be told. A message is made from its envelope's state when it leaves.
CREATE TABLE outbox (
    envelope INTEGER NOT NULL,
    kind     INTEGER NOT NULL,
    peer     TEXT NOT NULL,
    id       TEXT NOT NULL,
    body     TEXT NOT NULL,            -- a cancellation's reason, or a payment
    at       REAL NOT NULL,
    due_at   REAL,                     -- NULL while it waits for its envelope to cross
    tries    INTEGER NOT NULL,
    taken    TEXT NOT NULL,            -- names the try that is under way
    problem  TEXT NOT NULL,
    PRIMARY KEY (envelope, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX outbox_due ON outbox (peer, due_at, envelope, kind);

-- What a peer asks for an envelope that it executes.
CREATE TABLE peer_challenges (
    envelope  INTEGER PRIMARY KEY,
    challenge TEXT NOT NULL            -- JSON: x402's PaymentRequired, or null
) STRICT;
