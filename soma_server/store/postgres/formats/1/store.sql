-- One row. A transaction that may write locks this table first, and so takes its turn.
CREATE TABLE soma_store (format bigint NOT NULL);
INSERT INTO soma_store VALUES (0);

-- What the hubs have in common. At most one row.
CREATE TABLE hub_identity (
    one            boolean PRIMARY KEY DEFAULT true CHECK (one),
    public_key     text NOT NULL,
    seed           bytea,              -- NULL where each hub is given the key as a file
    operator_token text
);
-- With no policy, only the owner sees the row, whoever else is granted SELECT.
ALTER TABLE hub_identity ENABLE ROW LEVEL SECURITY;

-- Each move leaves a dead row, and claims would step over a fifth of the table between vacuums.
ALTER TABLE states SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000);
