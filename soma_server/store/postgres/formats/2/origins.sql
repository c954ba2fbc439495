ALTER TABLE facts ADD COLUMN tags text COLLATE "C";
ALTER TABLE facts ADD COLUMN importance double precision;
ALTER TABLE facts ADD COLUMN origin text COLLATE "C";
ALTER TABLE facts ADD COLUMN utc_offset bigint;
ALTER TABLE facts ADD COLUMN file text COLLATE "C";
ALTER TABLE withheld_facts ADD COLUMN tags text COLLATE "C";
ALTER TABLE withheld_facts ADD COLUMN importance double precision;
ALTER TABLE withheld_facts ADD COLUMN origin text COLLATE "C";
ALTER TABLE withheld_facts ADD COLUMN utc_offset bigint;
ALTER TABLE withheld_facts ADD COLUMN file text COLLATE "C";
CREATE INDEX facts_by_origin ON facts (origin, row) WHERE origin IS NOT NULL;
CREATE INDEX facts_by_file ON facts (file, row) WHERE file IS NOT NULL;

CREATE TABLE fact_tags (
    tag text COLLATE "C" NOT NULL,
    row bigint NOT NULL,
    PRIMARY KEY (tag, row)
);

CREATE TABLE mirrored_files (
    mirror text COLLATE "C" NOT NULL,
    path   text COLLATE "C" NOT NULL,
    file   text COLLATE "C" NOT NULL,
    digest text COLLATE "C" NOT NULL,
    PRIMARY KEY (mirror, path)
);
CREATE UNIQUE INDEX mirrored_files_by_file ON mirrored_files (file);
