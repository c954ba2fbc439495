CREATE TABLE tree_costs (
    envelope bigint PRIMARY KEY,
    hour     bigint NOT NULL,
    spent    bigint NOT NULL
);

-- The ledger is read as text, since PostgreSQL cannot take apart JSON that holds \u0000.
INSERT INTO tree_costs (envelope, hour, spent)
SELECT seq, (SELECT floor(max(at) / 3600) FROM events WHERE envelope = states.seq),
    substring(ledger FROM '[{,]"spent":([0-9]+)')::bigint
FROM states JOIN envelopes USING (seq)
WHERE ledger ~ '[{,]"spent":[1-9]' AND parent_id IS NULL AND length(body) > 0;

CREATE INDEX tree_costs_by_hour ON tree_costs (hour, spent, envelope);
