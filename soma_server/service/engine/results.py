"""The one way to an envelope's result, which is withheld until it is paid for.

Whatever could give a result away comes from `released`: its text, its size, its receipt, its
artifacts, its partial output and the results that came late.
`tests/service/engine/test_results.py` fails for code that reads any of them in another way.
"""

import json

from soma.work.record import Record
from soma_server.store import Transaction
from soma_server.store.history import SealedRow


class Result:
    """What an envelope's work has given so far, as it may be shown. Only `released` makes one."""

    __slots__ = ("record", "text")

    def __init__(self, record: Record) -> None:
        self.record = record
        # JSON text. It is None until the work is done, and if that returned nothing.
        self.text = record.result

    def artifacts(self, tx: Transaction) -> list[str]:
        return tx.artifacts.returned_with(self.record.seq)

    def late_text(self, event: SealedRow) -> str | None:
        """An event's partial output, or the result that it kept because that came too late."""
        return event.output


def released(record: Record) -> Result | None:
    """None while nothing may be shown or passed on. `payments.settlement` ends that."""
    return None if record.withheld else Result(record)


def stored_size(record: Record) -> int:
    """In bytes, released or not. It is for bounding the hub's own work, and is not shown."""
    return len(record.result.encode()) if record.result else 0


def is_same(record: Record, text: str | None) -> bool:
    """Whether a holder's result is the stored one, apart from spacing and the order of keys."""
    return _plain(record.result) == _plain(text)


def _plain(text: str | None) -> str:
    return json.dumps(json.loads(text or "null"), sort_keys=True)
