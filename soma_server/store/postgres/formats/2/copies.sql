-- Under a publication, a table with no key can be updated only if it has a replica identity.
ALTER TABLE soma_store REPLICA IDENTITY FULL;
ALTER TABLE history_secret REPLICA IDENTITY FULL;

-- A dump by a role that may only read has no row in hub_identity. It has this one, so that a hub
-- with another key cannot take the restored store for its own.
CREATE TABLE hub_public_key (
    one        boolean PRIMARY KEY DEFAULT true CHECK (one),
    public_key text NOT NULL
);
INSERT INTO hub_public_key (public_key) SELECT public_key FROM hub_identity;
