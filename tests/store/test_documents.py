"""Ledgers and trails are stored by name, and format 1's lists are converted."""

import json
from dataclasses import asdict

import orjson

from soma.accounting.budget import Ledger
from soma.work.record import Ended
from soma_server.store.documents import ledger_text, read_ledger, trail_text

AWKWARD = ["nul \0", "\1\1 \1\2 \1\0", "\\u0000 \\\0 \\u0001\1", 'é 🙂 " \\ \n', "failed"]
# In the order of format 1's list, each with a value that is not its default.
FORMAT_1_LEDGER = {
    "depth": 1,
    "limit": 0,
    "mandate": {"allowed_payees": AWKWARD, "max_calls": 0, "x": None, "expires_at": 0.1 + 0.2},
    "capabilities": AWKWARD,
    "max_price": 2**62 + 1,
    "fixed_price": 5,
    "spent": 6,
    "reserved": 7,
    "calls": 8,
    "open": 9,
    "price": 10,
    "closed": True,
    "approved": True,
    "shown": 0,
    "own_calls": 14,
    "usage": {"tokens": 1e300, "cpu_seconds": 1.0},
    "usage_cost": 16,
    "payment": "failed",
    "work_until": 1798913794.1234567,
    "overrun": True,
}
FORMAT_1_DEFAULTS = [0, None, {}, [], None, None, 0, 0, 0, 0, 0, False, False, None, 0, {}, 0, ""]
FORMAT_1_DEFAULTS += [None, False]


def upgraded(in_format, column, texts):
    """Returns the records, and the stored texts, that an upgrade makes of these in `column`."""
    seqs = range(1, len(texts) + 1)
    with in_format(1) as tx:
        envelope = "INSERT INTO envelopes VALUES (?, ?, 'a', 'b', 0, 1, 0, NULL, ?, ?)"
        tx.sql.write("envelopes", envelope, [(seq, str(seq), b"", b"") for seq in seqs])
        columns = ("seq", column, "mailbox", "status", "position", "attempt")
        rows = [(*each, "b", "queued", 0, 0) for each in enumerate(texts, 1)]
        tx.sql.insert("states", columns, rows)
    with in_format(2) as tx:
        records = [tx.queue.by_seqs([seq])[0] for seq in seqs]
        return records, [t for (t,) in tx.sql.rows(f"SELECT {column} FROM states ORDER BY seq")]


def test_a_ledger_is_stored_by_name_without_its_defaults():
    assert ledger_text(Ledger()) == "{}"
    assert ledger_text(Ledger(limit=0, spent=3)) == '{"limit":0,"spent":3}'
    assert read_ledger(ledger_text(Ledger(**FORMAT_1_LEDGER))) == Ledger(**FORMAT_1_LEDGER)


def test_the_defaults_that_stored_ledgers_leave_out_stay_as_they_are():
    defaults = dict(zip(FORMAT_1_LEDGER, FORMAT_1_DEFAULTS, strict=True))
    defaults |= {"shortfall": None, "shortfall_rank": 0, "shortfall_position": 0}
    defaults |= {"refusal": "", "refused_amount": None, "reports": {}, "stopped": False}
    stored = asdict(read_ledger("{}"))
    assert {name: stored[name] for name in defaults} == defaults


def test_an_upgrade_keeps_the_meaning_of_each_place_in_a_ledger(in_format):
    defaults = dict(zip(FORMAT_1_LEDGER, FORMAT_1_DEFAULTS, strict=True))
    cases = [{}, FORMAT_1_LEDGER, *({name: value} for name, value in FORMAT_1_LEDGER.items())]
    lists = [orjson.dumps(list((defaults | case).values())).decode() for case in cases]
    records, texts = upgraded(in_format, "ledger", [*lists, None])
    ledgers = [Ledger(**case) for case in cases]
    assert [record.ledger for record in records] == [*ledgers, None]
    assert texts == [*map(ledger_text, ledgers), None]


def test_an_upgrade_keeps_a_trail(in_format):
    ended = tuple(Ended(text, f"agent {n}", "fail", n == 1) for n, text in enumerate(AWKWARD))
    cases = [(ended, ()), ((), tuple(AWKWARD)), ((Ended("", "a", "lapse"),), ("b",))]
    lists = [
        json.dumps([[attempt[:4] for attempt in attempts], names]) for attempts, names in cases
    ]
    records, texts = upgraded(in_format, "trail", [*lists, None])
    assert [(record.ended, record.declined_by) for record in records] == [*cases, ((), ())]
    assert not any(record.tokens_revoked for record in records)
    assert texts[-1] is trail_text(records[-1]) is None
    for text, record in zip(texts[:-1], records[:-1], strict=True):
        assert json.loads(text) == json.loads(trail_text(record))
