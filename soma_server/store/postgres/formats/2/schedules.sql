CREATE TABLE schedules (
    name       text COLLATE "C" PRIMARY KEY,
    salt       bytea NOT NULL,
    sender     text COLLATE "C" NOT NULL,
    creator    text COLLATE "C" NOT NULL,
    envelope   bytea NOT NULL,
    artifacts  text COLLATE "C" NOT NULL,
    cron       text COLLATE "C" NOT NULL,
    timezone   text COLLATE "C" NOT NULL,
    every_s    double precision,
    overlap    bigint NOT NULL,
    started_at double precision NOT NULL,
    planned_at double precision NOT NULL,
    next_at    double precision,
    last_id    text COLLATE "C",
    last_at    double precision,
    problem    text COLLATE "C" NOT NULL
);
CREATE INDEX schedules_by_next ON schedules (next_at);
CREATE INDEX schedules_by_plan ON schedules (planned_at);
