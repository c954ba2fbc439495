ALTER TABLE facts ADD COLUMN language text COLLATE "C";
ALTER TABLE withheld_facts ADD COLUMN language text COLLATE "C";
CREATE TABLE fact_languages (
    partition bigint NOT NULL,
    language  text COLLATE "C" NOT NULL,
    facts     bigint NOT NULL,
    PRIMARY KEY (partition, language)
);

ALTER TABLE fact_partitions ADD COLUMN stale bigint NOT NULL DEFAULT 0;
UPDATE fact_partitions SET stale = issued;

ALTER TABLE fact_partitions ADD COLUMN vectors bigint NOT NULL DEFAULT 0;
ALTER TABLE fact_vectors ADD COLUMN added bigint;
CREATE INDEX fact_vectors_by_added ON fact_vectors (added, row) WHERE added IS NOT NULL;
