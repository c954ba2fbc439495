-- Each root whose tree has spent money, so that the dearest are found without reading the rest.
CREATE TABLE tree_costs (
    envelope INTEGER PRIMARY KEY,
    hour     INTEGER NOT NULL,         -- in which the tree last spent
    spent    INTEGER NOT NULL          -- in nano-dollars
) STRICT;

-- Format 1 did not record when a tree spent, so its root's last event stands for that.
INSERT INTO tree_costs (envelope, hour, spent)
SELECT seq, (SELECT CAST(max(at) / 3600 AS INTEGER) FROM events WHERE envelope = states.seq),
    ledger ->> 'spent'
FROM states CROSS JOIN envelopes USING (seq)
WHERE ledger ->> 'spent' > 0 AND parent_id IS NULL AND length(body) > 0;

CREATE INDEX tree_costs_by_hour ON tree_costs (hour, spent);
