-- The only statement of this format that rewrites rows of `states`, so that none is written twice.
-- It passes over plain envelopes. Format 1 stored a ledger and a trail as JSON lists, which become
-- objects without their defaults. A ledger's payment follows what payments.sql has put in doubt.
WITH ledger_fields (place, name, unset) AS MATERIALIZED (VALUES
    (0, 'depth', '0'),
    (1, 'limit', 'null'),
    (2, 'mandate', '{}'),
    (3, 'capabilities', '[]'),
    (4, 'max_price', 'null'),
    (5, 'fixed_price', 'null'),
    (6, 'spent', '0'),
    (7, 'reserved', '0'),
    (8, 'calls', '0'),
    (9, 'open', '0'),
    (10, 'price', '0'),
    (11, 'closed', 'false'),
    (12, 'approved', 'false'),
    (13, 'shown', 'null'),
    (14, 'own_calls', '0'),
    (15, 'usage', '{}'),
    (16, 'usage_cost', '0'),
    (17, 'payment', '""'),
    (18, 'work_until', 'null'),
    (19, 'overrun', 'false')
)
UPDATE states SET
    mailbox = CASE WHEN mailbox > '*' AND mailbox < '+' THEN '*' ELSE mailbox END,
    ledger = CASE WHEN ledger IS NOT NULL THEN (
        SELECT json_group_object(name, CASE
            WHEN name = 'payment' AND ledger ->> place = 'failed'
                AND EXISTS (SELECT 1 FROM payments WHERE seq = states.seq AND state = 'pending')
            THEN 'pending' ELSE ledger -> place END)
        FROM ledger_fields WHERE ledger -> place <> unset
    ) END,
    -- Merging an object into an empty one drops its null members.
    trail = CASE WHEN trail IS NOT NULL THEN json_patch('{}', json_object(
        'ended', json(nullif((
            SELECT json_group_array(json_patch('{}', json_object(
                'token', value -> 0, 'agent', value -> 1, 'move', value -> 2,
                'output_kept', json(nullif(value -> 3, 'false')))))
            FROM json_each(trail, '$[0]')), '[]')),
        'declined_by', json(nullif(trail -> 1, '[]'))
    )) END
WHERE ledger IS NOT NULL OR trail IS NOT NULL OR (mailbox > '*' AND mailbox < '+');
