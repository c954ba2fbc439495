-- Each claimable `*` envelope, once for each audience that it is offered to.
CREATE TABLE offers (
    audience  TEXT NOT NULL,
    rank      INTEGER NOT NULL,        -- `Record.rank`
    seq       INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    max_price INTEGER,                 -- NULL where no price is too high
    PRIMARY KEY (audience, rank)
) STRICT, WITHOUT ROWID;
CREATE INDEX offers_by_position ON offers (audience, position);
CREATE INDEX offers_by_envelope ON offers (seq);

-- Ranges of an audience's offers in which an agent can take nothing, so its claims jump them.
CREATE TABLE skipped_offers (
    audience TEXT NOT NULL,
    ordering TEXT NOT NULL,            -- the column of `offers` that the range is in
    agent    TEXT NOT NULL,
    high     INTEGER NOT NULL,
    low      INTEGER NOT NULL,         -- both ends are included
    PRIMARY KEY (audience, ordering, agent, high)
) STRICT, WITHOUT ROWID;
