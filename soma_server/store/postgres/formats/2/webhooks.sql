CREATE TABLE webhooks (
    id          text COLLATE "C" PRIMARY KEY,
    url         text COLLATE "C" NOT NULL,
    secret      text COLLATE "C" NOT NULL,
    events      text COLLATE "C" NOT NULL,
    request_id  text COLLATE "C" NOT NULL,
    after_event bigint NOT NULL
);

CREATE TABLE receivers (
    id           text COLLATE "C" PRIMARY KEY,
    last_number  bigint NOT NULL,
    backlog      bigint NOT NULL,
    dropped      bigint NOT NULL,
    failures     bigint NOT NULL,
    resting_to   double precision NOT NULL,
    leased_to    double precision NOT NULL,
    delivered_at double precision,
    problem      text COLLATE "C" NOT NULL
);
CREATE INDEX receivers_with_backlog ON receivers (id) WHERE backlog > 0;

CREATE TABLE deliveries (
    receiver   text COLLATE "C" NOT NULL,
    number     bigint NOT NULL,
    id         text COLLATE "C" NOT NULL,
    url        text COLLATE "C" NOT NULL,
    headers    text COLLATE "C" NOT NULL,
    body       bytea NOT NULL,
    secret     text COLLATE "C" NOT NULL,
    created_at double precision NOT NULL,
    rejections bigint NOT NULL,
    due_at     double precision NOT NULL,
    PRIMARY KEY (receiver, number)
);
