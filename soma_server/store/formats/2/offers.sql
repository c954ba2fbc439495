-- Format 1 spelt an envelope's demands in its mailbox, after the `*`. Offering those envelopes to
-- everybody is safe, since a claim checks each one. states.sql changes their mailboxes.
INSERT INTO offers (audience, rank, seq, position)
    SELECT '*', 100 * 17592186044416 + seq, seq, position FROM states
    WHERE mailbox >= '*' AND mailbox < '+' AND status = 'queued' AND retry_at IS NULL;
DELETE FROM tallies WHERE mailbox >= '*' AND mailbox < '+';
INSERT INTO tallies (status, mailbox, count)
    SELECT status, '*', count(*) FROM states WHERE mailbox >= '*' AND mailbox < '+' GROUP BY status;
DROP TABLE long_lanes;
