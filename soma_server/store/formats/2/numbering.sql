-- Format 1 used event numbers as inbox cursors. Positions go on from the last of them, so that a
-- cursor which a reader still holds misses nothing.
INSERT INTO inbox_counter (one, last_position) SELECT 1, seq FROM events ORDER BY seq DESC LIMIT 1;

-- `since` was the last event before the peer was pinned. It becomes the last envelope before that.
UPDATE peers SET since = coalesce((SELECT max(seq) FROM envelopes WHERE seq <= peers.since), 0);
