ALTER TABLE states ADD COLUMN priority bigint NOT NULL DEFAULT 0;
ALTER TABLE states ADD COLUMN owed bigint NOT NULL DEFAULT 0;

DROP INDEX states_ready;
CREATE INDEX states_ready ON states (mailbox, ((100 - priority) * 17592186044416 + seq), seq)
    WHERE status = 'queued' AND retry_at IS NULL AND owed = 0;
CREATE INDEX states_unpaid ON states (mailbox, ((100 - priority) * 17592186044416 + seq), owed, seq)
    WHERE status = 'queued' AND retry_at IS NULL AND owed > 0;

CREATE TABLE held_back (
    mailbox text COLLATE "C" NOT NULL,
    reason  text COLLATE "C" NOT NULL,
    count   bigint NOT NULL,
    PRIMARY KEY (mailbox, reason)
);

CREATE TABLE order_keys (
    line text COLLATE "C" PRIMARY KEY,
    head text COLLATE "C" NOT NULL
);

CREATE TABLE order_queue (
    line text COLLATE "C" NOT NULL,
    seq  bigint NOT NULL,
    PRIMARY KEY (line, seq)
);

CREATE TABLE work_limits (
    agent         text COLLATE "C" PRIMARY KEY,
    max_in_flight bigint,
    in_flight     bigint NOT NULL,
    resuming      bigint NOT NULL,
    rate          bigint,
    rate_period_s double precision NOT NULL,
    starts        bigint NOT NULL,
    opens_at      double precision NOT NULL
);
CREATE INDEX work_limits_due ON work_limits (opens_at);

CREATE TABLE recent_starts (
    agent  text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    at     double precision NOT NULL,
    PRIMARY KEY (agent, number)
);
