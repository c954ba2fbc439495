CREATE TABLE offers (
    audience  text COLLATE "C" NOT NULL,
    rank      bigint NOT NULL,
    seq       bigint NOT NULL,
    position  bigint NOT NULL,
    max_price bigint,
    PRIMARY KEY (audience, rank)
);
CREATE INDEX offers_by_position ON offers (audience, position);
CREATE INDEX offers_by_envelope ON offers (seq);

CREATE TABLE skipped_offers (
    audience text COLLATE "C" NOT NULL,
    ordering text COLLATE "C" NOT NULL,
    agent    text COLLATE "C" NOT NULL,
    high     bigint NOT NULL,
    low      bigint NOT NULL,
    PRIMARY KEY (audience, ordering, agent, high)
);
