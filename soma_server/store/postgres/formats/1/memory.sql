-- In place of fact_terms. Each shelf has its own range of rows.
CREATE TABLE fact_postings (
    term text COLLATE "C" NOT NULL,
    row  bigint NOT NULL,
    PRIMARY KEY (term, row)
);

-- Not compressed, which would take longer than storing, while every other hub waits.
ALTER TABLE chunks ALTER COLUMN data SET STORAGE EXTERNAL;
