"""Finds the work that an agent may take, reading the store once for many claims."""

import heapq
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from operator import attrgetter

from soma.names import ANYONE
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service.budgets import parking
from soma_server.service.engine.batch import Batch, work_in
from soma_server.service.engine.parallel import SharedBatch
from soma_server.service.work import eligibility, funding, offers
from soma_server.service.work.offers import MAX_PAGE
from soma_server.store.flow.offers import Ordering


def topics_of(agent: str) -> tuple[Hashable, ...]:
    return work_in(agent), work_in(ANYONE)


def passed_over(batch: SharedBatch, agent: str) -> bool:
    """Whether another batch had locked work that the agent might have claimed."""
    return not batch.passed_over.isdisjoint(topics_of(agent))


def _unlocked(
    batch: SharedBatch, agent: str, pages: Callable[[int], Iterator[Record]]
) -> Iterator[Record]:
    """A mailbox by rank, beginning with the records that the batch locked as it began."""
    page, more = batch.store.take_page(agent)
    after = 0
    for record in page:
        if record.rank > batch.arrived.get(agent, record.rank):
            break
        after = record.rank
        yield record
    if more or agent in batch.arrived:
        batch.flush()
        yield from pages(after)
    if batch.store.passed_over(agent):
        batch.passed_over.add(work_in(agent))


def offered(
    batch: Batch, agent: str, ordering: Ordering, after: int, wanted: int, *, declared: int = 0
) -> Iterator[Record]:
    """What the agent may claim, in `ordering`.

    By rank, it may leave out unpaid work that costs more than is `declared`.
    Raises `SearchUnfinished` if the search must go on in the next batch.
    """
    place = attrgetter(ordering)
    queue = batch.tx.queue

    def is_open(record: Record) -> bool:
        if not eligibility.is_offered_to(batch, record, agent):
            return False
        if ordering != "rank" or not batch.has_limits:
            return True
        if batch.part(parking.Parked).count >= offers.MAX_RULED_OUT:
            raise offers.SearchUnfinished
        return funding.is_funded(batch, record, agent)

    def addressed(
        read: Callable[[str, int, int], list[Record]], start: int = after
    ) -> Iterator[Record]:
        size = min(wanted, MAX_PAGE)
        while True:
            page = read(agent, start, size)
            yield from page
            if len(page) < size:
                return
            start, size = place(page[-1]), min(2 * size, MAX_PAGE)

    if not batch.shared or ANYONE in batch.shared.arrived:
        batch.flush()
    unpaid = ordering == "position" or declared > 0
    searches = offers.searches(batch, agent, is_open, ordering, after, wanted, unpaid=unpaid)
    if batch.shared and ordering == "rank":
        own = _unlocked(batch.shared, agent, partial(addressed, queue.first))
    else:
        own = addressed(queue.first if ordering == "rank" else queue.arrivals)
    if declared:
        searches.append(addressed(partial(queue.first_unpaid, declared)))
    previous = None
    for stored in heapq.merge(own, *searches, key=place) if searches else own:
        record = batch.adopt(stored)
        # An envelope can be offered to several of the agent's audiences.
        if record is not previous and is_open(record):
            yield (previous := record)


def offered_below(batch: Batch, agent: str, top: Record) -> Iterator[Record]:
    """What the agent may claim among an envelope's descendants, by rank."""
    batch.flush()
    after = 0
    while page := batch.tx.trees.claimable(top.seq, agent, after, MAX_PAGE):
        after = page[-1][0]
        records = (batch.record(id) for _, id in page)
        yield from (each for each in records if eligibility.is_offered_to(batch, each, agent))


class Picker:
    """One batch's claims that name no envelope."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._expected = 0
        self._unread_tokens: set[str] = set()
        self._read_tokens: set[str] = set()
        self._leased: dict[tuple[str | None, str | None], Record] = {}
        # For each kind of claim: the batch's arrivals when offers were read, and those.
        self._offers: dict[tuple[str, int, str], tuple[int, Iterator[Record]]] = {}

    def expect(self, token: str) -> None:
        self._expected += 1
        self._unread_tokens.add(token)

    def leased(self, agent: str, token: str) -> Record | None:
        """The live claim that this agent made with this token, if the call is a repeat."""
        if token not in self._read_tokens:
            tokens = {token, *self._unread_tokens}
            self._unread_tokens.clear()
            self._read_tokens |= tokens
            for stored in self._batch.tx.queue.by_leases(tokens):
                self.note_lease(self._batch.adopt(stored))
        record = self._leased.get((agent, token))
        live = record and record.status is State.CLAIMED and record.lease_token == token
        return record if live else None

    def note_lease(self, record: Record) -> None:
        self._leased[record.holder, record.lease_token] = record

    def next_for(self, agent: str, declared: int = 0, below: str = "") -> Record | None:
        """Passes over unpaid work that costs more than the claim has `declared`."""
        batch = self._batch
        if batch.has_limits and parking.is_paused(batch, agent):
            return None
        # Taken out while in use, so that a search which was cut short is not taken for a whole one.
        read_at, found = self._offers.pop((agent, declared, below), (-1, iter(())))
        record = next(found, None)
        if record is None and read_at != batch.arrivals:
            # A pool's claims are most of a batch. Many agents' would each read too much.
            wanted = max(1, self._expected) if len(self._offers) < 2 else 2
            if below:
                found = offered_below(batch, agent, batch.record(below))
            else:
                found = offered(batch, agent, "rank", 0, wanted, declared=declared)
            read_at, found = batch.arrivals, (each for each in found if each.owed <= declared)
            record = next(found, None)
        self._offers[agent, declared, below] = (read_at, found)
        return record
