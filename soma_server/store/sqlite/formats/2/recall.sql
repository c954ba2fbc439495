-- `language` is NULL in a fact that still has the terms of format 1.
ALTER TABLE facts ADD COLUMN language TEXT;
ALTER TABLE withheld_facts ADD COLUMN language TEXT;
CREATE TABLE fact_languages (
    partition INTEGER NOT NULL,
    language  TEXT NOT NULL,
    facts     INTEGER NOT NULL,
    PRIMARY KEY (partition, language)
) STRICT, WITHOUT ROWID;

-- Facts with a serial up to `stale` are yet to be indexed again.
ALTER TABLE fact_partitions ADD COLUMN stale INTEGER NOT NULL DEFAULT 0;
UPDATE fact_partitions SET stale = issued;

-- `vectors` counts all that a partition was ever given, and `added` has the partition in its high
-- half and that count in its low half. So an index in memory can ask what is new to it.
ALTER TABLE fact_partitions ADD COLUMN vectors INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fact_vectors ADD COLUMN added INTEGER;
CREATE INDEX fact_vectors_by_added ON fact_vectors (added) WHERE added IS NOT NULL;
