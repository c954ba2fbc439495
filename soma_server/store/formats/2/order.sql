-- In format 1 only a back-off held work back. states.sql makes every `*` mailbox plain.
INSERT INTO held_back (mailbox, reason, count)
    SELECT CASE WHEN mailbox > '*' AND mailbox < '+' THEN '*' ELSE mailbox END, 'backoff', count(*)
    FROM states WHERE status = 'queued' AND status <> 'done' AND retry_at IS NOT NULL GROUP BY 1;
