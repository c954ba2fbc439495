-- It has its one row if the store belongs to a public node.
CREATE TABLE publicity (
    public INTEGER NOT NULL PRIMARY KEY
) STRICT;
