-- Whether the lease was last renewed through a server. NULL for one that format 1 granted.
ALTER TABLE states ADD COLUMN lease_served INTEGER;
-- When the lease was last extended for an outage, if it has been since its last renewal.
ALTER TABLE states ADD COLUMN lease_extended_at REAL;

-- When a server last showed that it could be reached and could write. At most one row.
CREATE TABLE server_pulse (
    one INTEGER PRIMARY KEY CHECK (one = 1),
    at  REAL NOT NULL
) STRICT;

-- Recent spans of time in which leases could not be renewed. They may overlap.
CREATE TABLE outages (
    served   INTEGER NOT NULL,         -- which leases it concerns, as in `lease_served`
    ended_at REAL NOT NULL,
    began_at REAL NOT NULL,
    PRIMARY KEY (served, ended_at)
) STRICT, WITHOUT ROWID;
