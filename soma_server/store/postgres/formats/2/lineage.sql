CREATE TABLE migrated_to (
    url text COLLATE "C" PRIMARY KEY
);

CREATE FUNCTION next_in_restores() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(number), 0) + 1 FROM restores); END';
CREATE TABLE restores (
    number bigint PRIMARY KEY DEFAULT next_in_restores(),
    tag    text COLLATE "C" NOT NULL
);

CREATE TABLE restored_partitions (
    restore   bigint NOT NULL,
    partition bigint NOT NULL,
    issued    bigint NOT NULL,
    PRIMARY KEY (restore, partition)
);
