-- Where the changes of an envelope are posted, as A2A's push notifications.
CREATE TABLE pushes (
    envelope    INTEGER NOT NULL,
    push_id     TEXT NOT NULL,
    envelope_id TEXT NOT NULL,
    url         TEXT NOT NULL,
    token       TEXT NOT NULL,
    scheme      TEXT NOT NULL,
    credentials TEXT NOT NULL,
    version     TEXT NOT NULL,         -- of A2A
    receiver    TEXT NOT NULL,         -- in the outbox
    told        TEXT NOT NULL,         -- the last state that was posted, and any question's number
    after_event INTEGER,               -- the history up to here is told; NULL once the end is
    PRIMARY KEY (envelope, push_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_pushes ON pushes (envelope) WHERE after_event IS NOT NULL;
