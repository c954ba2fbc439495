"""Guesses the small reads that the next transaction will make, such as a busy agent's row.

They are run again in each transaction, so a wrong guess costs time and never changes an answer.
"""

import sys
from itertools import chain, islice
from typing import Any

from soma_server.store.driver import Row

Read = tuple[str, tuple[Any, ...]]

# A read is prefetched once two of this many recent transactions have made it.
RECENT = 6
MAX_PREFETCHED = 16
MAX_NOTED = 256
SMALL_BYTES = 2048


class ReadPrefetcher:
    def __init__(self) -> None:
        # What the prefetched reads found when this transaction began.
        self.answers: dict[Read, list[Row]] = {}
        self._number = 0
        # For each read: the last transaction that made it, and whether an earlier one did too.
        self._noted: dict[Read, tuple[int, bool]] = {}

    def note(self, read: Read, rows: list[Row]) -> None:
        if len(rows) > 8 or sum(map(sys.getsizeof, chain(*rows))) > SMALL_BYTES:
            self._noted.pop(read, None)
        elif earlier := self._noted.get(read):
            self._noted[read] = (self._number, earlier[1] or earlier[0] < self._number)
        elif len(self._noted) < MAX_NOTED:
            self._noted[read] = (self._number, False)

    def next_reads(self) -> list[Read]:
        self._number += 1
        oldest = self._number - RECENT
        self._noted = {read: seen for read, seen in self._noted.items() if seen[0] >= oldest}
        repeated = (read for read, (_, again) in self._noted.items() if again)
        return list(islice(repeated, MAX_PREFETCHED))
