-- PostgreSQL cannot take apart JSON that holds \u0000, which a user's text may. These two hide that
-- escape, and bring it back.
CREATE FUNCTION hide_nul(text) RETURNS json LANGUAGE sql IMMUTABLE
RETURN replace(replace($1, E'\\u0001', E'\\u0001\\u0002'), E'\\u0000', E'\\u0001\\u0001')::json;
CREATE FUNCTION show_nul(text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN replace(replace($1, E'\\u0001\\u0001', E'\\u0000'), E'\\u0001\\u0002', E'\\u0001');

-- The only statement of this format that rewrites rows of `states`, so that none is written twice.
-- It passes over plain envelopes. Format 1 stored a ledger and a trail as JSON lists, which become
-- objects without their defaults. A ledger's payment follows what payments.sql has put in doubt.
WITH ledger_fields (place, name, unset) AS (VALUES
    (1, 'depth', '0'),
    (2, 'limit', 'null'),
    (3, 'mandate', '{}'),
    (4, 'capabilities', '[]'),
    (5, 'max_price', 'null'),
    (6, 'fixed_price', 'null'),
    (7, 'spent', '0'),
    (8, 'reserved', '0'),
    (9, 'calls', '0'),
    (10, 'open', '0'),
    (11, 'price', '0'),
    (12, 'closed', 'false'),
    (13, 'approved', 'false'),
    (14, 'shown', 'null'),
    (15, 'own_calls', '0'),
    (16, 'usage', '{}'),
    (17, 'usage_cost', '0'),
    (18, 'payment', '""'),
    (19, 'work_until', 'null'),
    (20, 'overrun', 'false')
), lists (names, unset) AS MATERIALIZED (
    SELECT array_agg(name ORDER BY place), array_agg(unset ORDER BY place) FROM ledger_fields
)
UPDATE states SET
    mailbox = CASE WHEN mailbox > '*' AND mailbox < '+' THEN '*' ELSE mailbox END,
    ledger = CASE WHEN ledger IS NOT NULL THEN (
        SELECT show_nul(concat('{', string_agg(format('"%s":%s', names[place], CASE
            WHEN names[place] = 'payment' AND value::text = '"failed"'
                AND EXISTS (SELECT 1 FROM payments WHERE seq = states.seq AND state = 'pending')
            THEN '"pending"' ELSE value::text END), ',' ORDER BY place), '}'))
        FROM json_array_elements(hide_nul(ledger)) WITH ORDINALITY AS field (value, place)
        WHERE value::text <> unset[place]
    ) END,
    trail = CASE WHEN trail IS NOT NULL THEN show_nul(json_strip_nulls(json_build_object(
        'ended', (
            SELECT json_agg(json_build_object(
                'token', value -> 0, 'agent', value -> 1, 'move', value -> 2,
                'output_kept', nullif(value ->> 3, 'false')::json) ORDER BY place)
            FROM json_array_elements(hide_nul(trail) -> 0) WITH ORDINALITY AS ended (value, place)),
        'declined_by', nullif(hide_nul(trail) ->> 1, '[]')::json
    ))::text) END
FROM lists
WHERE ledger IS NOT NULL OR trail IS NOT NULL OR (mailbox > '*' AND mailbox < '+');

DROP FUNCTION hide_nul, show_nul;
