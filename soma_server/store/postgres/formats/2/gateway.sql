ALTER TABLE states ADD COLUMN by_operator bigint;

CREATE TABLE providers (
    name       text COLLATE "C" PRIMARY KEY,
    api        text COLLATE "C" NOT NULL,
    base_url   text COLLATE "C" NOT NULL,
    key_env    text COLLATE "C" NOT NULL,
    no_replay  bigint NOT NULL,
    shared_ids text COLLATE "C" NOT NULL,
    revision   bigint NOT NULL
);

CREATE TABLE model_prices (
    provider             text COLLATE "C" NOT NULL,
    model                text COLLATE "C" NOT NULL,
    input_usd            double precision NOT NULL,
    output_usd           double precision NOT NULL,
    cache_read_usd       double precision,
    cache_write_usd      double precision,
    long_cache_write_usd double precision,
    context_tokens       bigint,
    max_output_tokens    bigint,
    PRIMARY KEY (provider, model)
);

CREATE TABLE provider_ids (
    digest   bytea NOT NULL,
    provider text COLLATE "C" NOT NULL,
    agent    text COLLATE "C" NOT NULL,
    tokens   bigint,
    envelope bigint NOT NULL,
    PRIMARY KEY (digest, provider, agent)
);
CREATE INDEX provider_ids_by_envelope ON provider_ids (envelope);

CREATE TABLE model_calls (
    envelope           bigint NOT NULL,
    number             bigint NOT NULL,
    attempt            bigint NOT NULL,
    agent              text COLLATE "C" NOT NULL,
    provider           text COLLATE "C" NOT NULL,
    model              text COLLATE "C" NOT NULL,
    started_at         double precision NOT NULL,
    duration_s         double precision NOT NULL,
    http_status        bigint NOT NULL,
    input_tokens       bigint NOT NULL,
    output_tokens      bigint NOT NULL,
    cache_read_tokens  bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    reasoning_tokens   bigint NOT NULL,
    cost               bigint NOT NULL,
    reserved           bigint NOT NULL,
    estimated          bigint NOT NULL,
    replayed           bigint NOT NULL,
    PRIMARY KEY (envelope, number)
);

CREATE TABLE model_replies (
    envelope     bigint NOT NULL,
    request      bytea NOT NULL,
    number       bigint NOT NULL,
    run          bytea NOT NULL,
    content_type text COLLATE "C" NOT NULL,
    body         bytea NOT NULL,
    PRIMARY KEY (envelope, request, number)
);

CREATE TABLE model_hours (
    hour               bigint NOT NULL,
    agent              text COLLATE "C" NOT NULL,
    provider           text COLLATE "C" NOT NULL,
    model              text COLLATE "C" NOT NULL,
    calls              double precision NOT NULL,
    input_tokens       double precision NOT NULL,
    output_tokens      double precision NOT NULL,
    cache_read_tokens  double precision NOT NULL,
    cache_write_tokens double precision NOT NULL,
    reasoning_tokens   double precision NOT NULL,
    cost               double precision NOT NULL,
    estimated_cost     double precision NOT NULL,
    failed             bigint NOT NULL,
    last_at            double precision NOT NULL,
    last_status        bigint NOT NULL,
    PRIMARY KEY (hour, agent, provider, model)
);
