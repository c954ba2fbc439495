-- The tables of format 1 that both databases have. The files in 1/ run after this one, and the
-- comments in sqlite/formats/1 explain the columns. Format 1 is released, so this never changes.
--
-- Three things make the tables behave as SQLite's do. Text is compared bytewise, whatever the
-- database's locale. A `next_in_` function numbers a new row without a sequence's gaps. An index
-- ends with its table's row number, which SQLite adds by itself and queries order by.

CREATE TABLE requests (
    scope      text COLLATE "C" NOT NULL,
    request_id text COLLATE "C" NOT NULL,
    digest     bytea NOT NULL,
    reply      bytea NOT NULL,
    PRIMARY KEY (scope, request_id)
);

CREATE FUNCTION next_in_evidence() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM evidence); END';
CREATE TABLE evidence (
    seq      bigint PRIMARY KEY DEFAULT next_in_evidence(),
    agent    text COLLATE "C" NOT NULL,
    at       double precision NOT NULL,
    envelope bigint UNIQUE,
    receipt  bytea,
    offence  bytea,
    rule     text COLLATE "C",
    CHECK ((receipt IS NULL) <> (offence IS NULL))
);
CREATE UNIQUE INDEX evidence_by_offence ON evidence (offence) WHERE offence IS NOT NULL;
CREATE INDEX evidence_by_agent ON evidence (agent, seq);

CREATE TABLE quota_minutes (
    sender text COLLATE "C" NOT NULL,
    minute bigint NOT NULL,
    count  bigint NOT NULL,
    PRIMARY KEY (sender, minute)
);

CREATE TABLE usage_hours (
    hour            bigint NOT NULL,
    agent           text COLLATE "C" NOT NULL,
    completed       double precision NOT NULL,
    spent           double precision NOT NULL,
    prices          double precision NOT NULL,
    reported_cost   double precision NOT NULL,
    tokens          double precision NOT NULL,
    cpu_seconds     double precision NOT NULL,
    bytes_out       double precision NOT NULL,
    storage_writes  double precision NOT NULL,
    external_calls  double precision NOT NULL,
    measured_tokens double precision NOT NULL,
    measured_bytes  double precision NOT NULL,
    measured_writes double precision NOT NULL,
    PRIMARY KEY (hour, agent)
);

CREATE TABLE agents (
    name      text COLLATE "C" PRIMARY KEY,
    last_seen double precision,
    profile   text COLLATE "C",
    receipts  bigint NOT NULL DEFAULT 0,
    breaches  bigint NOT NULL DEFAULT 0
);
CREATE INDEX agents_registered ON agents (name) WHERE profile IS NOT NULL;

CREATE TABLE capabilities (
    agent      text COLLATE "C" NOT NULL,
    capability text COLLATE "C" NOT NULL,
    PRIMARY KEY (agent, capability)
);
CREATE INDEX capabilities_by_name ON capabilities (capability);

CREATE TABLE tokens (
    digest     bytea PRIMARY KEY,
    agent      text COLLATE "C" NOT NULL,
    expires_at double precision
);
CREATE INDEX tokens_by_agent ON tokens (agent, expires_at);

CREATE TABLE used_nonces (
    nonce      text COLLATE "C" PRIMARY KEY,
    expires_at double precision NOT NULL
);
CREATE INDEX used_nonces_by_expiry ON used_nonces (expires_at);

CREATE TABLE uploads (
    id         text COLLATE "C" PRIMARY KEY,
    size       bigint NOT NULL,
    ref        text COLLATE "C",
    discard_at double precision
);
CREATE INDEX uploads_to_discard ON uploads (discard_at) WHERE discard_at IS NOT NULL;

CREATE TABLE chunks (
    upload text COLLATE "C" NOT NULL,
    start  bigint NOT NULL,
    digest bytea NOT NULL,
    data   bytea NOT NULL,
    PRIMARY KEY (upload, start)
);

CREATE TABLE artifacts (
    ref       text COLLATE "C" PRIMARY KEY,
    upload    text COLLATE "C" NOT NULL,
    size      bigint NOT NULL,
    stored_at double precision NOT NULL,
    public    bigint NOT NULL
);

CREATE TABLE artifact_readers (
    ref   text COLLATE "C" NOT NULL,
    agent text COLLATE "C" NOT NULL,
    PRIMARY KEY (ref, agent)
);

CREATE TABLE artifact_links (
    envelope bigint NOT NULL,
    returned bigint NOT NULL,
    place    bigint NOT NULL,
    ref      text COLLATE "C" NOT NULL,
    awaits   text COLLATE "C" NOT NULL,
    PRIMARY KEY (envelope, returned, place)
);
CREATE INDEX artifact_links_by_ref ON artifact_links (ref, awaits, envelope);

CREATE FUNCTION next_in_fact_shelves() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(shelf), 0) + 1 FROM fact_shelves); END';
CREATE TABLE fact_shelves (
    shelf   bigint PRIMARY KEY DEFAULT next_in_fact_shelves(),
    space   text COLLATE "C" NOT NULL,
    private bigint NOT NULL CHECK (private IN (0, 1)),
    owner   text COLLATE "C" NOT NULL CHECK (private = 1 OR owner IN ('', '*')),
    issued  bigint NOT NULL DEFAULT 0,
    facts   bigint NOT NULL DEFAULT 0,
    length  bigint NOT NULL DEFAULT 0,
    UNIQUE (space, private, owner)
);

CREATE FUNCTION next_in_facts() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(row), 0) + 1 FROM facts); END';
CREATE TABLE facts (
    row          bigint PRIMARY KEY DEFAULT next_in_facts(),
    shelf        bigint NOT NULL,
    at           double precision NOT NULL,
    thread       text COLLATE "C",
    key          text COLLATE "C",
    supersedes   bigint,
    length       bigint NOT NULL,
    asks         bigint NOT NULL,
    author_terms text COLLATE "C" NOT NULL,
    terms        text COLLATE "C" NOT NULL,
    owner        text COLLATE "C" NOT NULL,
    author       text COLLATE "C",
    source       text COLLATE "C",
    text         text COLLATE "C" NOT NULL
);
CREATE INDEX facts_by_time ON facts (shelf, at, row);
CREATE INDEX facts_by_thread ON facts (shelf, thread, at, row) WHERE thread IS NOT NULL;
CREATE INDEX facts_by_key ON facts (shelf, key, at, row) WHERE key IS NOT NULL;
CREATE INDEX facts_with_keys ON facts (row, key, at) WHERE key IS NOT NULL;
CREATE INDEX facts_by_supersedes ON facts (supersedes, shelf, at, row) WHERE supersedes IS NOT NULL;

CREATE FUNCTION next_in_fact_vectors() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(row), 0) + 1 FROM fact_vectors); END';
CREATE TABLE fact_vectors (
    row    bigint PRIMARY KEY DEFAULT next_in_fact_vectors(),
    model  text COLLATE "C" NOT NULL,
    vector bytea NOT NULL
);

CREATE FUNCTION next_in_withheld_facts() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(row), 0) + 1 FROM withheld_facts); END';
CREATE TABLE withheld_facts (
    row          bigint PRIMARY KEY DEFAULT next_in_withheld_facts(),
    shelf        bigint NOT NULL,
    at           double precision NOT NULL,
    thread       text COLLATE "C",
    key          text COLLATE "C",
    supersedes   bigint,
    length       bigint NOT NULL,
    asks         bigint NOT NULL,
    author_terms text COLLATE "C" NOT NULL,
    terms        text COLLATE "C" NOT NULL,
    owner        text COLLATE "C" NOT NULL,
    author       text COLLATE "C",
    source       text COLLATE "C" NOT NULL,
    text         text COLLATE "C" NOT NULL,
    model        text COLLATE "C",
    vector       bytea
);
CREATE INDEX withheld_facts_by_source ON withheld_facts (source, row);
CREATE INDEX withheld_facts_by_supersedes ON withheld_facts (supersedes, row)
    WHERE supersedes IS NOT NULL;

CREATE TABLE history_secret (
    secret bytea NOT NULL
);
INSERT INTO history_secret VALUES (sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));

CREATE TABLE history_nodes (
    hub      text COLLATE "C" NOT NULL,
    height   bigint NOT NULL,
    position bigint NOT NULL,
    hash     bytea NOT NULL,
    PRIMARY KEY (hub, height, position)
);

CREATE TABLE checkpoints (
    hub  text COLLATE "C" NOT NULL,
    role text COLLATE "C" NOT NULL,
    note text COLLATE "C" NOT NULL,
    PRIMARY KEY (hub, role)
);

CREATE TABLE history_conflicts (
    hub         text COLLATE "C" NOT NULL,
    digest      bytea NOT NULL,
    offered     text COLLATE "C" NOT NULL,
    held        text COLLATE "C" NOT NULL,
    kind        text COLLATE "C" NOT NULL,
    at          double precision NOT NULL,
    consistency bytea NOT NULL,
    PRIMARY KEY (hub, digest)
);

CREATE TABLE imported_events (
    hub           text COLLATE "C" NOT NULL,
    seq           bigint NOT NULL,
    commitment    bytea NOT NULL,
    envelope_hash bytea,
    envelope_id   text COLLATE "C",
    opening       bytea,
    PRIMARY KEY (hub, seq)
);
CREATE INDEX imported_by_hash ON imported_events (hub, envelope_hash, seq)
    WHERE envelope_hash IS NOT NULL;
CREATE INDEX imported_by_id ON imported_events (hub, envelope_id, seq)
    WHERE envelope_id IS NOT NULL;

CREATE TABLE anchors (
    name      text COLLATE "C" PRIMARY KEY,
    size      bigint NOT NULL,
    reference text COLLATE "C" NOT NULL,
    due_at    double precision NOT NULL,
    failures  bigint NOT NULL,
    problem   text COLLATE "C" NOT NULL
);

CREATE FUNCTION next_in_payments() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM payments); END';
CREATE TABLE payments (
    seq              bigint PRIMARY KEY DEFAULT next_in_payments(),
    id               text COLLATE "C" NOT NULL,
    amount           bigint NOT NULL,
    updated_at       double precision NOT NULL,
    state            text COLLATE "C" NOT NULL,
    asset            text COLLATE "C" NOT NULL,
    network          text COLLATE "C" NOT NULL,
    payer            text COLLATE "C" NOT NULL,
    pay_to           text COLLATE "C" NOT NULL,
    transaction_hash text COLLATE "C" NOT NULL,
    reason           text COLLATE "C" NOT NULL,
    payload          text COLLATE "C",
    valid_before     double precision NOT NULL,
    due_at           double precision,
    tries            bigint NOT NULL,
    doubts           bigint NOT NULL,
    CHECK (payload IS NULL OR state IN ('authorized', 'pending'))
);
CREATE INDEX payments_by_state ON payments (state, seq);
CREATE INDEX payments_due ON payments (due_at, seq) WHERE due_at IS NOT NULL;

CREATE TABLE authorizations (
    digest   bytea PRIMARY KEY,
    envelope text COLLATE "C" NOT NULL
);

CREATE TABLE peers (
    name       text COLLATE "C" PRIMARY KEY,
    public_key text COLLATE "C" NOT NULL UNIQUE,
    address    text COLLATE "C" NOT NULL,
    ca         text COLLATE "C" NOT NULL,
    agents     text COLLATE "C" NOT NULL,
    spaces     text COLLATE "C" NOT NULL,
    since      bigint NOT NULL,
    ticket     bytea NOT NULL,
    reached_at double precision,
    problem    text COLLATE "C" NOT NULL
);

CREATE TABLE outbox (
    envelope bigint NOT NULL,
    kind     bigint NOT NULL,
    peer     text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    body     text COLLATE "C" NOT NULL,
    at       double precision NOT NULL,
    due_at   double precision,
    tries    bigint NOT NULL,
    taken    text COLLATE "C" NOT NULL,
    problem  text COLLATE "C" NOT NULL,
    PRIMARY KEY (envelope, kind)
);
CREATE INDEX outbox_due ON outbox (peer, due_at, envelope, kind);

CREATE FUNCTION next_in_peer_challenges() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(envelope), 0) + 1 FROM peer_challenges); END';
CREATE TABLE peer_challenges (
    envelope  bigint PRIMARY KEY DEFAULT next_in_peer_challenges(),
    challenge text COLLATE "C" NOT NULL
);

CREATE FUNCTION next_in_envelopes() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM envelopes); END';
CREATE TABLE envelopes (
    seq          bigint PRIMARY KEY DEFAULT next_in_envelopes(),
    id           text COLLATE "C" NOT NULL UNIQUE,
    sender       text COLLATE "C" NOT NULL,
    recipient    text COLLATE "C" NOT NULL,
    expires_at   double precision NOT NULL,
    max_attempts bigint NOT NULL,
    hot_tokens   bigint NOT NULL,
    parent_id    text COLLATE "C",
    digest       bytea NOT NULL,
    body         bytea NOT NULL
);
CREATE INDEX envelopes_by_sender ON envelopes (sender, seq);
CREATE INDEX envelopes_by_recipient ON envelopes (recipient, seq);
CREATE INDEX envelopes_by_parent ON envelopes (parent_id, seq) WHERE parent_id IS NOT NULL;

CREATE FUNCTION next_in_states() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM states); END';
CREATE TABLE states (
    seq         bigint PRIMARY KEY DEFAULT next_in_states(),
    mailbox     text COLLATE "C" NOT NULL,
    status      text COLLATE "C" NOT NULL,
    position    bigint NOT NULL,
    retry_at    double precision,
    attempt     bigint NOT NULL,
    holder      text COLLATE "C",
    lease_token text COLLATE "C",
    lease_s     double precision,
    lease_until double precision,
    claimed_at  double precision,
    progress    text COLLATE "C",
    routing     text COLLATE "C",
    trace       text COLLATE "C",
    due_at      double precision,
    trail       text COLLATE "C",
    ledger      text COLLATE "C",
    result      text COLLATE "C",
    CHECK (result IS NULL OR status = 'done')
);
CREATE INDEX states_ready ON states (mailbox, seq) WHERE status = 'queued' AND retry_at IS NULL;
CREATE INDEX states_ready_again ON states (mailbox, position, seq)
    WHERE status = 'queued' AND retry_at IS NULL AND position > seq;
CREATE INDEX states_by_lease ON states (lease_token, seq) WHERE status = 'claimed';
CREATE INDEX states_due ON states (due_at, seq) WHERE due_at IS NOT NULL;
CREATE INDEX states_not_done ON states (status, seq) WHERE status <> 'done';

CREATE FUNCTION next_in_events() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM events); END';
CREATE TABLE events (
    seq          bigint PRIMARY KEY DEFAULT next_in_events(),
    envelope     bigint NOT NULL,
    at           double precision NOT NULL,
    move         text COLLATE "C" NOT NULL,
    status       text COLLATE "C" NOT NULL,
    agent        text COLLATE "C" NOT NULL,
    attempt      bigint NOT NULL,
    reason       text COLLATE "C" NOT NULL,
    output       text COLLATE "C",
    content_hash bytea NOT NULL,
    commitment   bytea NOT NULL
);
CREATE INDEX events_by_envelope ON events (envelope, seq);

CREATE TABLE long_lanes (
    digest text COLLATE "C" PRIMARY KEY,
    lane   text COLLATE "C" NOT NULL
);

CREATE TABLE tallies (
    status  text COLLATE "C" NOT NULL,
    mailbox text COLLATE "C" NOT NULL,
    count   bigint NOT NULL,
    PRIMARY KEY (status, mailbox)
);

CREATE FUNCTION next_in_pruning() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(one), 0) + 1 FROM pruning); END';
CREATE TABLE pruning (
    one     bigint PRIMARY KEY DEFAULT next_in_pruning() CHECK (one = 1),
    reached bigint NOT NULL
);

CREATE FUNCTION next_in_spared() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(seq), 0) + 1 FROM spared); END';
CREATE TABLE spared (
    seq bigint PRIMARY KEY DEFAULT next_in_spared()
);
CREATE INDEX envelopes_delegated ON envelopes (seq) WHERE parent_id IS NOT NULL;
CREATE INDEX evidence_breaches ON evidence (agent, seq) WHERE rule IS NOT NULL;
