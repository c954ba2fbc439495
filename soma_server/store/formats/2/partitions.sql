-- Format 1 calls a partition of facts a shelf. Renaming rewrites no row.
ALTER TABLE fact_shelves RENAME TO fact_partitions;
ALTER TABLE fact_partitions RENAME COLUMN shelf TO partition;
ALTER TABLE facts RENAME COLUMN shelf TO partition;
ALTER TABLE withheld_facts RENAME COLUMN shelf TO partition;
