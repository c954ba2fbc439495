-- Three numbers, which must never be compared with one another:
--   `envelopes.seq` is an envelope's key. It rises in the order of sending, and may have gaps.
--   `events.seq` is an event's place in the history. It has no gaps.
--   `states.position` is the inbox cursor. It is drawn anew whenever an envelope becomes claimable.

-- The last inbox position that was given out. At most one row.
CREATE TABLE inbox_counter (
    one           INTEGER PRIMARY KEY CHECK (one = 1),
    last_position INTEGER NOT NULL
) STRICT;

-- Every claimable envelope has a position. The test of it only keeps claims off this index.
DROP INDEX states_ready_again;
CREATE INDEX states_by_position ON states (mailbox, position)
    WHERE status = 'queued' AND retry_at IS NULL AND position > 0;
