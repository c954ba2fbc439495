-- The envelopes that have crossed to or from each peer. A row stays until its envelope is seen to
-- be finished, so that the open ones can be found without reading all the others.
CREATE TABLE crossings (
    peer     TEXT NOT NULL,
    envelope INTEGER NOT NULL,
    PRIMARY KEY (peer, envelope)
) STRICT, WITHOUT ROWID;
