CREATE TABLE journal_entries (
    envelope bigint NOT NULL,
    agent    text COLLATE "C" NOT NULL,
    kind     text COLLATE "C" NOT NULL,
    key      text COLLATE "C" NOT NULL,
    seq      bigint NOT NULL,
    value    text COLLATE "C" NOT NULL,
    PRIMARY KEY (envelope, agent, kind, key)
);
CREATE INDEX steps_in_order ON journal_entries (envelope, agent, seq) WHERE kind = 'step';

CREATE TABLE child_links (
    child    bigint PRIMARY KEY,
    parent   bigint NOT NULL,
    name     text COLLATE "C",
    failures bigint NOT NULL,
    awaited  bigint NOT NULL,
    position bigint
);
CREATE UNIQUE INDEX child_links_by_name ON child_links (name) WHERE name IS NOT NULL;
CREATE INDEX child_links_by_end ON child_links (parent, position, child) WHERE position IS NOT NULL;

CREATE TABLE questions (
    seq         bigint PRIMARY KEY,
    id          text COLLATE "C" NOT NULL UNIQUE,
    envelope_id text COLLATE "C" NOT NULL,
    asker       text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    addressee   text COLLATE "C" NOT NULL,
    text        text COLLATE "C" NOT NULL,
    options     text COLLATE "C" NOT NULL,
    asked_at    double precision NOT NULL,
    expires_at  double precision,
    status      text COLLATE "C" NOT NULL,
    answer      text COLLATE "C",
    answered_by text COLLATE "C",
    message_id  text COLLATE "C",
    root        bigint NOT NULL,
    lineage     text COLLATE "C" NOT NULL
);
CREATE INDEX questions_by_key ON questions (envelope_id, asker, key, seq);
CREATE INDEX open_questions ON questions (seq) WHERE status = 'open';
CREATE INDEX open_questions_by_addressee ON questions (addressee, seq) WHERE status = 'open';
CREATE INDEX open_questions_by_root ON questions (root, seq) WHERE status = 'open';

CREATE TABLE forwarded_events (
    envelope bigint NOT NULL,
    number   bigint NOT NULL,
    body     bytea NOT NULL,
    PRIMARY KEY (envelope, number)
);
