"""The two JSON columns of `states`: an envelope's ledger, and the trail of its attempts.

Each is an object keyed by field name, and leaves out every field that has its default. So a new
field needs no migration, but renaming one or changing its default does.
"""

from dataclasses import asdict
from itertools import compress
from operator import attrgetter, ne

import orjson

from soma.accounting.budget import Ledger
from soma.work.journal import Journal
from soma.work.record import Ended, Record

_LEDGER_DEFAULTS = asdict(Ledger())
_ledger_values = attrgetter(*_LEDGER_DEFAULTS)
_JOURNAL_DEFAULTS = asdict(Journal())
# The fields of `Record` that are in the trail as they are, if they are set.
_PLAIN = ("tokens_revoked", "not_before", "parked_until", "line", "place")


def read_ledger(stored: str) -> Ledger:
    return Ledger(**orjson.loads(stored))


def ledger_text(ledger: Ledger) -> str:
    changed = map(ne, _ledger_values(ledger), _LEDGER_DEFAULTS.values())
    members = {name: getattr(ledger, name) for name in compress(_LEDGER_DEFAULTS, changed)}
    return orjson.dumps(members).decode()


def read_trail(stored: str, record: Record) -> None:
    """Sets the record's ended attempts, who declined it, its journal and its plain fields."""
    trail = orjson.loads(stored)
    record.ended = tuple(Ended(**attempt) for attempt in trail.get("ended", ()))
    record.declined_by = tuple(trail.get("declined_by", ()))
    for name in _PLAIN:
        if name in trail:
            setattr(record, name, trail[name])
    if "journal" in trail:
        record.journal = Journal(**trail["journal"])


def trail_text(record: Record) -> str | None:
    """Returns None for a record that has no trail, as most have not."""
    if not (
        record.ended
        or record.declined_by
        or record.tokens_revoked
        or record.journal
        or record.not_before
        or record.parked_until
        or record.line
        or record.place
    ):
        return None
    trail = {
        "ended": [_attempt_members(attempt) for attempt in record.ended],
        "declined_by": record.declined_by,
        **{name: getattr(record, name) for name in _PLAIN},
        "journal": record.journal and _journal_members(record.journal),
    }
    return orjson.dumps({name: value for name, value in trail.items() if value}).decode()


def _attempt_members(attempt: Ended) -> dict[str, object]:
    defaults = Ended._field_defaults
    return {name: value for name, value in attempt._asdict().items() if value != defaults.get(name)}


def _journal_members(journal: Journal) -> dict[str, object]:
    values = ((name, getattr(journal, name)) for name in _JOURNAL_DEFAULTS)
    return {name: value for name, value in values if value != _JOURNAL_DEFAULTS[name]}
