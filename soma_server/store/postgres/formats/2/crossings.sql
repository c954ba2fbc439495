CREATE TABLE crossings (
    peer     text COLLATE "C" NOT NULL,
    envelope bigint NOT NULL,
    PRIMARY KEY (peer, envelope)
);
