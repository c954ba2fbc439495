CREATE TABLE publicity (
    public bigint NOT NULL PRIMARY KEY
);
