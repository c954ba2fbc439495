CREATE TABLE trace_cursor (
    one         bigint PRIMARY KEY CHECK (one = 1),
    after_event bigint NOT NULL,
    leased_to   double precision NOT NULL
);
