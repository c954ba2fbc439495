-- How far the history has been exported as spans. At most one row.
CREATE TABLE trace_cursor (
    one         INTEGER PRIMARY KEY CHECK (one = 1),
    after_event INTEGER NOT NULL,
    leased_to   REAL NOT NULL          -- one process at a time exports
) STRICT;
