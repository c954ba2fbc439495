"""The ids of facts. No two facts get the same one, though a restore uses their rows again.

An id is a shelf and a serial, as in `f1-2`. One that was given out after a restore ends with that
restore's tag, as in `f1-2-9c41d07be3`, so an id from the time that was lost names nothing.
"""

import re

from soma_server.store.driver import Sql
from soma_server.store.facts.shelves import LAST_SERIAL, SERIAL_BITS, shelf_of

_ID = re.compile(r"f([1-9][0-9]{0,8})-([1-9][0-9]{0,9})(-[0-9a-f]+)?")
_RESTORES = """
SELECT tag, coalesce(issued, 0) FROM restores
LEFT JOIN restored_shelves ON restore = number AND shelf = ? ORDER BY number DESC
"""


class FactIds:
    """Good for one transaction."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        # For each shelf, the tag of each restore and the serials before it, the latest first.
        self._restores: dict[int, list[tuple[str, int]]] = {}

    def id_of(self, row: int) -> str:
        shelf, serial = shelf_of(row), row & LAST_SERIAL
        if shelf not in self._restores:
            self._restores[shelf] = self._sql.rows(_RESTORES, (shelf,))
        for tag, issued in self._restores[shelf]:
            if serial > issued:
                return f"f{shelf}-{serial}-{tag}"
        return f"f{shelf}-{serial}"

    def row_of(self, fact_id: str) -> int | None:
        parts = _ID.fullmatch(fact_id)
        if not parts or int(parts[2]) > LAST_SERIAL:
            return None
        row = int(parts[1]) << SERIAL_BITS | int(parts[2])
        return row if self.id_of(row) == fact_id else None
