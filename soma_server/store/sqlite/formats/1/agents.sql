-- Every name that has acted or is registered.
CREATE TABLE agents (
    name      TEXT PRIMARY KEY,
    last_seen REAL,
    profile   TEXT,                    -- JSON: the key and the offer. NULL unless registered.
    receipts  INTEGER NOT NULL DEFAULT 0,
    breaches  INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX agents_registered ON agents (name) WHERE profile IS NOT NULL;

-- Those in the profile of each agent that is not revoked.
CREATE TABLE capabilities (
    agent      TEXT NOT NULL,
    capability TEXT NOT NULL,
    PRIMARY KEY (agent, capability)
) STRICT, WITHOUT ROWID;
CREATE INDEX capabilities_by_name ON capabilities (capability);

CREATE TABLE tokens (
    digest     BLOB PRIMARY KEY,       -- SHA-256. The token itself is never stored.
    agent      TEXT NOT NULL,
    expires_at REAL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_agent ON tokens (agent, expires_at);

CREATE TABLE used_nonces (
    nonce      TEXT PRIMARY KEY,
    expires_at REAL NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX used_nonces_by_expiry ON used_nonces (expires_at);
