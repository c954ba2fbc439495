-- 1 if the operator sent it. Format 1 did not record that.
ALTER TABLE states ADD COLUMN by_operator INTEGER;

CREATE TABLE providers (
    name       TEXT PRIMARY KEY,
    api        TEXT NOT NULL,
    base_url   TEXT NOT NULL,
    key_env    TEXT NOT NULL,          -- the name of a variable, never the key
    no_replay  INTEGER NOT NULL,
    shared_ids TEXT NOT NULL,          -- a JSON list
    revision   INTEGER NOT NULL        -- random, and new with each change to it or its prices
) STRICT, WITHOUT ROWID;

-- The operator's own prices, in USD for a million tokens.
CREATE TABLE model_prices (
    provider             TEXT NOT NULL,
    model                TEXT NOT NULL,
    input_usd            REAL NOT NULL,
    output_usd           REAL NOT NULL,
    cache_read_usd       REAL,
    cache_write_usd      REAL,
    long_cache_write_usd REAL,
    context_tokens       INTEGER,
    max_output_tokens    INTEGER,
    PRIMARY KEY (provider, model)
) STRICT, WITHOUT ROWID;

-- The ids that providers gave out through the gateway, and the agent that got each.
CREATE TABLE provider_ids (
    digest   BLOB NOT NULL,            -- of the id
    provider TEXT NOT NULL,
    agent    TEXT NOT NULL,
    tokens   INTEGER,                  -- the most that it adds to a prompt, if that is known
    envelope INTEGER NOT NULL,         -- it is pruned with this one
    PRIMARY KEY (digest, provider, agent)
) STRICT, WITHOUT ROWID;
CREATE INDEX provider_ids_by_envelope ON provider_ids (envelope);

-- Settled calls. Money is in nano-dollars.
CREATE TABLE model_calls (
    envelope           INTEGER NOT NULL,
    number             INTEGER NOT NULL, -- the envelope's count of calls, once this one had begun
    attempt            INTEGER NOT NULL,
    agent              TEXT NOT NULL,
    provider           TEXT NOT NULL,
    model              TEXT NOT NULL,
    started_at         REAL NOT NULL,
    duration_s         REAL NOT NULL,
    http_status        INTEGER NOT NULL,
    input_tokens       INTEGER NOT NULL,
    output_tokens      INTEGER NOT NULL,
    cache_read_tokens  INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    reasoning_tokens   INTEGER NOT NULL,
    cost               INTEGER NOT NULL,
    reserved           INTEGER NOT NULL,
    estimated          INTEGER NOT NULL,
    replayed           INTEGER NOT NULL,
    PRIMARY KEY (envelope, number)
) STRICT, WITHOUT ROWID;

-- Replies that a later run may replay. They are erased when the envelope closes.
CREATE TABLE model_replies (
    envelope     INTEGER NOT NULL,
    request      BLOB NOT NULL,    -- a hash of the request and its agent
    number       INTEGER NOT NULL, -- that of the call which paid for it
    run          BLOB NOT NULL,    -- the tag of the last lease that was given it
    content_type TEXT NOT NULL,
    body         BLOB NOT NULL,
    PRIMARY KEY (envelope, request, number)
) STRICT;

-- The sums of settled calls, by the hour in which they began. REAL, so that no sum can overflow.
CREATE TABLE model_hours (
    hour               INTEGER NOT NULL,
    agent              TEXT NOT NULL,
    provider           TEXT NOT NULL,
    model              TEXT NOT NULL,
    calls              REAL NOT NULL,
    input_tokens       REAL NOT NULL,
    output_tokens      REAL NOT NULL,
    cache_read_tokens  REAL NOT NULL,
    cache_write_tokens REAL NOT NULL,
    reasoning_tokens   REAL NOT NULL,
    cost               REAL NOT NULL,
    estimated_cost     REAL NOT NULL,
    failed             INTEGER NOT NULL, -- the calls that got no reply, or an error
    last_at            REAL NOT NULL,    -- when the last call was settled
    last_status        INTEGER NOT NULL, -- and its HTTP status
    PRIMARY KEY (hour, agent, provider, model)
) STRICT, WITHOUT ROWID;
