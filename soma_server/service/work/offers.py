"""Finds the `*` envelopes that an agent may take, at a cost that the others do not raise.

Two things keep the others out of the way. An envelope is indexed under its audiences, so an agent
never reads one that asks for another payee or capability. And an agent's search stores each range
of offers in which it found nothing, so the next search jumps that range. A range is reopened when
an envelope in it becomes claimable again, when the agent registers again, or when money comes back
to a tree that could not pay.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from soma.accounting import budget
from soma.names import ANYONE
from soma.work import router
from soma.work.record import Record
from soma_server.service.access import permissions
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch, work_in
from soma_server.store.driver import Row
from soma_server.store.flow.offers import BELOW_USUAL, Ordering

MAX_PAGE = 1000
# How many offers one agent may newly rule out in one batch, so that it holds up no other caller.
MAX_RULED_OUT = 1000
FEW_RULED_OUT = 32


class SearchUnfinished(Exception):
    """The agent has ruled out as many offers as one batch allows. The next batch goes on."""


class _RuledOut(Counter[str]):
    def __init__(self, batch: Batch) -> None:
        super().__init__()


def searches(
    batch: Batch,
    name: str,
    is_open: Callable[[Record], bool],
    ordering: Ordering,
    after: int,
    page_size: int,
    *,
    unpaid: bool,
) -> list[Iterator[Record]]:
    """One search for each of the agent's audiences that has offers. Each yields in `ordering`."""
    audiences = router.audiences_with(batch.agent(name), unpaid=unpaid)
    last_places = batch.tx.offers.last_places(audiences, ordering, name, after + 1)
    return [
        _Search(batch, name, is_open, audience, ordering).run(after + 1, last, page_size)
        for audience, last in last_places.items()
    ]


class _Search:
    def __init__(
        self,
        batch: Batch,
        name: str,
        is_open: Callable[[Record], bool],
        audience: str,
        ordering: Ordering,
    ) -> None:
        self._batch, self._name, self._is_open = batch, name, is_open
        self._audience, self._ordering = audience, ordering
        self._totals = batch.part(_RuledOut)
        # The range being ruled out: where it starts, how many offers were looked at in it, and
        # the batch's count of arrivals when it began. None while no range is open.
        self._low: int | None = None
        self._examined = 0
        self._arrivals = 0

    def run(self, place: int, last: int, page_size: int) -> Iterator[Record]:
        batch, offers = self._batch, self._batch.tx.offers
        while place <= last:
            if self._totals[self._name] + self._examined >= MAX_RULED_OUT and not batch.frozen:
                self._close_range(place - 1)
                raise SearchUnfinished
            if self._low is None:
                batch.flush()
                self._low, self._arrivals = place, batch.arrivals
            skipped = offers.next_skipped(self._audience, self._ordering, self._name, place)
            if skipped and skipped[0] <= place:
                # Joining two ranges is worth a write, as ruling out an offer is.
                self._examined += self._low < place != BELOW_USUAL
                self._low, place = min(self._low, skipped[0]), skipped[1] + 1
                continue
            end = min(last, skipped[0] - 1) if skipped else last
            page_size = min(page_size, MAX_PAGE)
            page = offers.page(self._audience, self._ordering, place, end, page_size)
            yield from self._open_among(page)
            place = (page[-1][0] if len(page) == page_size else end) + 1
            page_size *= 2
        self._close_range(place - 1)

    def _open_among(self, page: list[Row]) -> Iterator[Record]:
        batch = self._batch
        cost = batch.agent(self._name).cost
        affordable = [seq for _, seq, max_price in page if max_price is None or cost <= max_price]
        read = batch.shared.store.unlocked if batch.shared else batch.tx.queue.by_seqs
        stored = {record.seq: record for record in read(affordable)}
        if batch.shared and len(stored) < len(affordable):
            batch.shared.passed_over.add(work_in(ANYONE))
        for place, seq, _ in page:
            record = batch.adopt(stored[seq]) if seq in stored else None
            if record is None:
                self._examined += self._low is not None
            elif self._is_open(record):
                # The rest of this page is out of date once the caller has run, so no range
                # begins before the next page.
                self._close_range(place - 1)
                yield record
            elif permissions.is_hidden_on_public_node(batch, record):
                self._close_range(place - 1)  # a hub of another profile may offer it
            elif record.ready and self._low is not None:
                self._examined += 1
                self._note_shortfall(record)

    def _note_shortfall(self, record: Record) -> None:
        if record.ledger and self._name not in record.declined_by and not self._batch.frozen:
            rise = router.price_of(self._batch.agent(self._name), record.ledger)
            rise -= record.ledger.price
            ledgers = tree.chain(self._batch, record)
            if budget.note_shortfall(ledgers, rise, record.rank, record.position):
                tree.save(self._batch, record)

    def _close_range(self, high: int) -> None:
        batch = self._batch
        # Reading a record can make its overdue moves, and so open an offer that was just passed.
        current = self._arrivals == batch.arrivals
        # Only a batch that runs alone can store a range, which is not worth it for a few offers.
        enough = self._examined >= (min(FEW_RULED_OUT, MAX_RULED_OUT) if batch.shared else 1)
        if self._low is not None and enough and current and not batch.frozen:
            whose = self._audience, self._ordering, self._name
            batch.tx.offers.skip(*whose, self._low, high, batch.last_envelope)
            self._totals[self._name] += self._examined
        self._low, self._examined = None, 0
