CREATE TABLE inbox_counter (
    one           bigint PRIMARY KEY CHECK (one = 1),
    last_position bigint NOT NULL
);

DROP INDEX states_ready_again;
CREATE INDEX states_by_position ON states (mailbox, position, seq)
    WHERE status = 'queued' AND retry_at IS NULL AND position > 0;
