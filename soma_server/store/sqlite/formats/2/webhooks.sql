CREATE TABLE webhooks (
    id          TEXT PRIMARY KEY,      -- also the id of its receiver
    url         TEXT NOT NULL,
    secret      TEXT NOT NULL,
    events      TEXT NOT NULL,         -- parted by spaces
    request_id  TEXT NOT NULL,         -- of the call that made it
    after_event INTEGER NOT NULL       -- the history up to here is in the outbox, or delivered
) STRICT, WITHOUT ROWID;

-- The outbox of HTTP messages. One process at a time posts to a receiver.
CREATE TABLE receivers (
    id           TEXT PRIMARY KEY,
    last_number  INTEGER NOT NULL,
    backlog      INTEGER NOT NULL,
    dropped      INTEGER NOT NULL,
    failures     INTEGER NOT NULL,     -- in a row
    resting_to   REAL NOT NULL,        -- the end of its back-off
    leased_to    REAL NOT NULL,
    delivered_at REAL,
    problem      TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX receivers_with_backlog ON receivers (id) WHERE backlog > 0;

CREATE TABLE deliveries (
    receiver   TEXT NOT NULL,
    number     INTEGER NOT NULL,
    id         TEXT NOT NULL,
    url        TEXT NOT NULL,
    headers    TEXT NOT NULL,          -- a JSON object
    body       BLOB NOT NULL,
    secret     TEXT NOT NULL,          -- empty if it is not to be signed
    created_at REAL NOT NULL,
    rejections INTEGER NOT NULL,
    due_at     REAL NOT NULL,
    PRIMARY KEY (receiver, number)
) STRICT, WITHOUT ROWID;
