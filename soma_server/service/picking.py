"""Finds the work that an agent may take, reading the store once for many claims."""

import heapq
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter

from soma import router
from soma.lifecycle import State
from soma.names import ANYONE
from soma.record import Record
from soma.refusal import Refusal
from soma_server.service import access, tree
from soma_server.service.batch import Batch, work_in

MAX_READ = 1000


def topics_of(agent: str) -> tuple[Hashable, ...]:
    return work_in(agent), work_in(ANYONE)


def check_terms(batch: Batch, record: Record, name: str) -> None:
    """Refuses an agent that the router's filters exclude, or whose price cannot be reserved."""
    if record.ledger is None:
        return
    agent, ledgers = batch.agent(name), tree.chain(batch, record)
    if record.addressee == ANYONE:
        router.check_able(agent, ledgers)
    elif not record.ledger.price:
        router.check_price(router.price_of(agent, record.ledger), ledgers)


def is_open_to(batch: Batch, record: Record, agent: str) -> bool:
    if not record.ready or agent in record.declined_by or access.is_withheld(batch, record):
        return False
    if record.mailbox != agent and record.addressee != ANYONE:
        return False
    try:
        check_terms(batch, record, agent)
    except Refusal:
        return False
    return True


def offered(
    batch: Batch,
    agent: str,
    read: Callable[[str, int, int], list[Record]],
    order: str,
    after: int,
    wanted: int,
) -> Iterator[Record]:
    """What the agent may claim, by the attribute `order`, which `read` pages through too."""
    place = attrgetter(order)

    def scan(mailbox: str) -> Iterator[Record]:
        start, size = after, min(wanted, MAX_READ)
        while True:
            page = read(mailbox, start, size)
            yield from page
            if len(page) < size:
                return
            start, size = place(page[-1]), min(2 * size, MAX_READ)

    batch.flush()
    lanes = [lane for lane in batch.tx.queue.lanes() if router.may_enter(batch.agent(agent), lane)]
    for stored in heapq.merge(*map(scan, [agent, *lanes]), key=place) if lanes else scan(agent):
        record = batch.adopt(stored)
        if is_open_to(batch, record, agent):
            yield record


class Picker:
    """One batch's claims that name no envelope."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._expected = 0
        self._unread_tokens: set[str] = set()
        self._read_tokens: set[str] = set()
        self._leased: dict[tuple[str | None, str | None], Record] = {}
        # By agent and declared amount: the batch's arrivals when offers were read, and those.
        self._offers: dict[tuple[str, int], tuple[int, Iterator[Record]]] = {}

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

    def next_for(self, agent: str, declared: int = 0) -> Record | None:
        """Passes over unpaid work that costs more than the claim has `declared`."""
        batch = self._batch
        read_at, offers = self._offers.get((agent, declared), (-1, iter(())))
        record = next(offers, None)
        if record is None and read_at != batch.arrivals:
            # A pool's claims are most of a batch. Many agents' would each read too much.
            wanted = max(1, self._expected) if len(self._offers) < 2 else 2
            offers = offered(batch, agent, batch.tx.queue.oldest, "seq", 0, wanted)
            offers = (offer for offer in offers if offer.owed <= declared)
            self._offers[agent, declared] = (batch.arrivals, offers)
            record = next(offers, None)
        return record
