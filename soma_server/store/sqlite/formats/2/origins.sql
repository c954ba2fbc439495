-- `tags` has one tag on each line. `file` is set in a fact that mirrors a file.
ALTER TABLE facts ADD COLUMN tags TEXT;
ALTER TABLE facts ADD COLUMN importance REAL;
ALTER TABLE facts ADD COLUMN origin TEXT;
ALTER TABLE facts ADD COLUMN utc_offset INTEGER;
ALTER TABLE facts ADD COLUMN file TEXT;
ALTER TABLE withheld_facts ADD COLUMN tags TEXT;
ALTER TABLE withheld_facts ADD COLUMN importance REAL;
ALTER TABLE withheld_facts ADD COLUMN origin TEXT;
ALTER TABLE withheld_facts ADD COLUMN utc_offset INTEGER;
ALTER TABLE withheld_facts ADD COLUMN file TEXT;
CREATE INDEX facts_by_origin ON facts (origin) WHERE origin IS NOT NULL;
CREATE INDEX facts_by_file ON facts (file) WHERE file IS NOT NULL;

CREATE TABLE fact_tags (
    tag TEXT NOT NULL,
    row INTEGER NOT NULL,
    PRIMARY KEY (tag, row)
) STRICT, WITHOUT ROWID;

-- The files that a space mirrors. `mirror` is a hash of the space and of the agent that syncs it,
-- and `file` is a hash of that and the path. `digest` is empty once a fact of it is forgotten.
CREATE TABLE mirrored_files (
    mirror TEXT NOT NULL,
    path   TEXT NOT NULL,
    file   TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (mirror, path)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX mirrored_files_by_file ON mirrored_files (file);
