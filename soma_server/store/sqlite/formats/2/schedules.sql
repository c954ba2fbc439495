CREATE TABLE schedules (
    name       TEXT PRIMARY KEY,
    salt       BLOB NOT NULL,          -- keeps the ids of its runs from being guessed and taken
    sender     TEXT NOT NULL,
    creator    TEXT NOT NULL,          -- 'operator', 'agent' (with a token) or 'stranger'
    envelope   BLOB NOT NULL,          -- a soma.v1.Envelope
    artifacts  TEXT NOT NULL,          -- its cold_refs, parted by spaces
    cron       TEXT NOT NULL,
    timezone   TEXT NOT NULL,
    every_s    REAL,
    overlap    INTEGER NOT NULL,
    started_at REAL NOT NULL,          -- from when every_s is counted
    planned_at REAL NOT NULL,          -- when next_at was worked out
    next_at    REAL,                   -- NULL while it is paused
    last_id    TEXT,
    last_at    REAL,
    problem    TEXT NOT NULL
) STRICT;
CREATE INDEX schedules_by_next ON schedules (next_at);
CREATE INDEX schedules_by_plan ON schedules (planned_at);
