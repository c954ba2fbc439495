"""The ids of facts. No two facts get the same one, even if a restore reuses a row.

An id is a partition and a serial, as in `f1-2`. One that was given out after a restore ends with
that restore's tag, as in `f1-2-9c41d07be3`, so the id of a fact that was lost names no new one.
"""

import re

from soma_server.store.driver import Sql
from soma_server.store.facts.partitions import LAST_SERIAL, SERIAL_BITS, partition_of

_ID = re.compile(r"f([1-9][0-9]{0,8})-([1-9][0-9]{0,9})(-[0-9a-f]+)?")
_RESTORES = """
SELECT tag, coalesce(issued, 0) FROM restores
LEFT JOIN restored_partitions ON restore = number AND partition = ? ORDER BY number DESC
"""


class FactIds:
    """Converts between ids and rows. It is valid for one transaction."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        # By partition: the tag of each restore and the last serial before it, latest first.
        self._restores: dict[int, list[tuple[str, int]]] = {}

    def id_of(self, row: int) -> str:
        partition, serial = partition_of(row), row & LAST_SERIAL
        if partition not in self._restores:
            self._restores[partition] = self._sql.rows(_RESTORES, (partition,))
        for tag, issued in self._restores[partition]:
            if serial > issued:
                return f"f{partition}-{serial}-{tag}"
        return f"f{partition}-{serial}"

    def row_of(self, fact_id: str) -> int | None:
        parts = _ID.fullmatch(fact_id)
        if not parts or int(parts[2]) > LAST_SERIAL:
            return None
        row = int(parts[1]) << SERIAL_BITS | int(parts[2])
        return row if self.id_of(row) == fact_id else None
