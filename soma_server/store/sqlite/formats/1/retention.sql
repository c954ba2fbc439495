-- Pruning has looked at every envelope up to `reached`. At most one row.
CREATE TABLE pruning (
    one     INTEGER PRIMARY KEY CHECK (one = 1),
    reached INTEGER NOT NULL
) STRICT;

-- Those of them that it had to leave, and looks at again each time.
CREATE TABLE spared (
    seq INTEGER PRIMARY KEY
) STRICT;
