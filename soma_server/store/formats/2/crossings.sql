-- Lists the envelopes of format 1 that have crossed and may be unfinished.
INSERT INTO crossings (peer, envelope)
SELECT peers.name, envelopes.seq
FROM peers CROSS JOIN envelopes JOIN states ON states.seq = envelopes.seq
WHERE envelopes.seq > peers.since
    AND (recipient LIKE '%@' || peers.name OR sender LIKE '%@' || peers.name)
    AND (status IN ('held', 'queued', 'claimed') OR ledger IS NOT NULL);
