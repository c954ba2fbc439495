-- The envelopes that have crossed to or from each peer. A row stays until its envelope is seen to
-- be finished, so that the open ones can be found without reading all the others.
CREATE TABLE crossings (
    peer     TEXT NOT NULL,
    envelope INTEGER NOT NULL,
    PRIMARY KEY (peer, envelope)
) STRICT, WITHOUT ROWID;

INSERT INTO crossings (peer, envelope)
SELECT peers.name, envelopes.seq
FROM peers CROSS JOIN envelopes JOIN states ON states.seq = envelopes.seq
WHERE envelopes.seq > peers.since
    AND (recipient LIKE '%@' || peers.name OR sender LIKE '%@' || peers.name)
    AND (status IN ('held', 'queued', 'claimed') OR ledger IS NOT NULL);
