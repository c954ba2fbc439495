ALTER TABLE states ADD COLUMN lease_served bigint;
ALTER TABLE states ADD COLUMN lease_extended_at double precision;

CREATE TABLE server_pulse (
    one bigint PRIMARY KEY CHECK (one = 1),
    at  double precision NOT NULL
);

CREATE TABLE outages (
    served   bigint NOT NULL,
    ended_at double precision NOT NULL,
    began_at double precision NOT NULL,
    PRIMARY KEY (served, ended_at)
);
