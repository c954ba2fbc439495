"""The durable outbox of HTTP messages. Each is delivered at least once, or counted as dropped.

A receiver's messages are posted in order, by whichever process holds its lease, on a thread of
their own. So a receiver that is slow or down delays no other, and no work.
"""

import logging
import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from soma.refusal import Refusal
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.node import Node
from soma_server.service.engine.periodic import periodic
from soma_server.store import Transaction
from soma_server.store.automation.webhooks import Delivery, Receiver

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine
    from soma_server.service.webhooks.posting import Answer

log = logging.getLogger("soma")

EVERY_S = 0.5
MAX_BACKLOG = 10_000
KEPT_S = 3 * 86_400
# Longer than a turn of `posting` and its last request.
LEASE_S = 20.0
# Back-off doubles from one second: up to these, for a receiver and for a message that it rejects.
LONGEST_REST_S = 300.0
LONGEST_DELAY_S = 3600.0
# A receiver whose oldest message is older counts as a problem, even if it rejects none.
BEHIND_S = 60.0
IN_ONE_TURN = 200
MAX_THREADS = 32


def add(batch: Batch, receiver_id: str, deliveries: Sequence[Delivery]) -> None:
    """Queues messages in the batch's transaction. Those that find no `room` are dropped."""
    table = batch.tx.deliveries
    receiver = table.receiver(receiver_id) or Receiver(receiver_id)
    fitting = deliveries[: MAX_BACKLOG - receiver.backlog]
    numbered = enumerate(fitting, receiver.last_number + 1)
    table.add(receiver_id, [delivery._replace(number=number) for number, delivery in numbered])
    receiver.last_number += len(fitting)
    receiver.backlog += len(fitting)
    receiver.dropped += len(deliveries) - len(fitting)
    table.put_receiver(receiver)


def room(tx: Transaction, receiver_id: str) -> int:
    receiver = tx.deliveries.receiver(receiver_id)
    return MAX_BACKLOG - (receiver.backlog if receiver else 0)


def try_again_now(batch: Batch, receiver_id: str) -> None:
    if receiver := batch.tx.deliveries.receiver(receiver_id):
        receiver.resting_to = 0.0
        batch.tx.deliveries.put_receiver(receiver)
        batch.tx.deliveries.make_due(receiver_id)


def problem_of(tx: Transaction, receiver: Receiver, now: float) -> str:
    """Returns why a receiver is behind, or an empty string if it is not."""
    oldest_at = tx.deliveries.oldest_at(receiver.id)
    if oldest_at is None or not (receiver.problem or now - oldest_at > BEHIND_S):
        return ""
    lag = f"{receiver.backlog:,} in its outbox, {max(0, now - oldest_at):,.0f} s behind"
    return f"{receiver.problem or 'it is slow'} ({lag})"


def _is_free(receiver: Receiver, now: float) -> bool:
    """A time further ahead than any wait was set by a clock that has since stepped back."""
    leased = now < receiver.leased_to <= now + 2 * LEASE_S
    return not (leased or now < receiver.resting_to <= now + 2 * LONGEST_REST_S)


def _due(tx: Transaction, receiver: Receiver, now: float, limit: int) -> list[Delivery]:
    return tx.deliveries.due(receiver.id, now, now + 2 * LONGEST_DELAY_S, limit)


def _lease(receiver_id: str, batch: Batch) -> tuple[float, list[Delivery]]:
    """Returns the end of the lease, which also identifies it, and what is to be posted."""
    table = batch.tx.deliveries
    receiver = table.receiver(receiver_id)
    if receiver is None or not _is_free(receiver, batch.now):
        return 0.0, []
    if (table.oldest_at(receiver_id) or batch.now) < batch.now - KEPT_S:
        expired = table.remove_older(receiver_id, batch.now - KEPT_S)
        receiver.backlog -= expired
        receiver.dropped += expired
        log.warning("messages dropped", extra={"fields": {"to": receiver_id, "count": expired}})
    due = _due(batch.tx, receiver, batch.now, IN_ONE_TURN)
    receiver.leased_to = batch.now + LEASE_S if due else 0.0
    table.put_receiver(receiver)
    return receiver.leased_to, due


def _record(
    receiver_id: str, lease: float, answered: list[tuple[Delivery, "Answer"]], batch: Batch
) -> None:
    table = batch.tx.deliveries
    receiver = table.receiver(receiver_id)
    if receiver is None or receiver.leased_to != lease:
        return  # It was removed, or another process took over and posts these again.
    taken = []
    for delivery, answer in answered:
        if not answer.problem:
            taken.append(delivery.number)
            receiver.failures, receiver.delivered_at = 0, batch.now
            continue
        receiver.problem = answer.problem
        if answer.is_outage:
            receiver.resting_to = batch.now + _back_off(receiver.failures, LONGEST_REST_S)
            receiver.failures += 1
        else:
            due_at = batch.now + _back_off(delivery.rejections, LONGEST_DELAY_S)
            table.put_off(receiver_id, delivery.number, due_at)
    table.remove(receiver_id, taken)
    receiver.backlog -= len(taken)
    receiver.leased_to = 0.0
    if not receiver.backlog:
        receiver.problem = ""
    table.put_receiver(receiver)


def _back_off(failures: int, longest_s: float) -> float:
    return min(2.0 ** min(failures, 20), longest_s)


class _Senders:
    """The receivers that threads of this process are posting to."""

    def __init__(self, node: Node) -> None:
        self.busy: set[str] = set()


def _send(engine: "Engine", receiver_id: str) -> None:
    from soma_server.service.webhooks import posting  # It is slow to load.

    try:
        while True:
            lease, due = engine.transact(partial(_lease, receiver_id))
            if not due:
                return
            answered = list(zip(due, posting.post_in_turn(due), strict=False))
            engine.transact(partial(_record, receiver_id, lease, answered))
    except Refusal:
        return  # The hub is stopping or its store is failing. The lease lapses, as after a kill.
    finally:
        engine.node.part(_Senders).busy.discard(receiver_id)


@periodic("deliveries", EVERY_S)
def deliver(engine: "Engine") -> None:
    busy, now = engine.node.part(_Senders).busy, engine.node.clock()
    with engine.node.store.read() as tx:
        ready = [
            receiver.id
            for receiver in tx.deliveries.with_backlog()
            if receiver.id not in busy and _is_free(receiver, now) and _due(tx, receiver, now, 1)
        ]
    for id in ready[: MAX_THREADS - len(busy)]:
        busy.add(id)
        threading.Thread(target=_send, args=(engine, id), name="soma-delivery", daemon=True).start()
