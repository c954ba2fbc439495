-- Set in a store that `soma migrate` has copied elsewhere, which nothing may then use. At most one row.
CREATE TABLE migrated_to (url TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- A restore sets every counter back. Ids and cursors that are given out after it carry its tag.
CREATE TABLE restores (
    number INTEGER PRIMARY KEY,
    tag    TEXT NOT NULL               -- random, since one backup can be restored many times
) STRICT;

-- How many ids each partition of facts had given out in the backup that was restored.
CREATE TABLE restored_partitions (
    restore   INTEGER NOT NULL,
    partition INTEGER NOT NULL,
    issued    INTEGER NOT NULL,
    PRIMARY KEY (restore, partition)
) STRICT, WITHOUT ROWID;
