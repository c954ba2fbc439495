CREATE TABLE pushes (
    envelope    bigint NOT NULL,
    push_id     text COLLATE "C" NOT NULL,
    envelope_id text COLLATE "C" NOT NULL,
    url         text COLLATE "C" NOT NULL,
    token       text COLLATE "C" NOT NULL,
    scheme      text COLLATE "C" NOT NULL,
    credentials text COLLATE "C" NOT NULL,
    version     text COLLATE "C" NOT NULL,
    receiver    text COLLATE "C" NOT NULL,
    told        text COLLATE "C" NOT NULL,
    after_event bigint,
    PRIMARY KEY (envelope, push_id)
);
CREATE INDEX open_pushes ON pushes (envelope) WHERE after_event IS NOT NULL;
