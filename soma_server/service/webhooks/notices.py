"""Turns what happens into webhooks' messages, which hold no text that a user wrote.

Each webhook follows the history from a stored cursor, so the lifecycle does nothing for it.
"""

import json
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from soma.accounting import money
from soma.accounting.standing import HUB, StandingBudget
from soma.envelope import new_id
from soma.work import questions
from soma.work.lifecycle import CLOSED, Move, State
from soma.work.record import Record
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.periodic import PeriodicTasks, periodic
from soma_server.service.webhooks import outbox
from soma_server.store import Transaction
from soma_server.store.automation.following import Happening
from soma_server.store.automation.webhooks import Delivery, Webhook

if TYPE_CHECKING:
    from soma_server.service.engine.core import Engine

EVERY_S = 0.5
# How many events one round reads for each webhook.
AT_ONCE = 2000
BUDGET = "budget"
# For each event of an envelope: the move that makes it, and the state that it must leave.
EVENTS: dict[str, tuple[str, str | None]] = {
    State.DONE: (Move.COMPLETE, State.DONE),
    State.FAILED: (Move.GIVE_UP, State.FAILED),
    State.DECLINED: (Move.DECLINE, State.DECLINED),
    State.CANCELLED: (Move.CANCEL, State.CANCELLED),
    State.EXPIRED: (Move.EXPIRE, State.EXPIRED),
    State.HELD: (Move.SEND, State.HELD),
    "question": (questions.ASK, None),
    "overrun": ("overrun", None),
}


def message(webhook: Webhook, type: str, at: float, data: dict[str, Any]) -> Delivery:
    timestamp = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")
    members = {name: value for name, value in data.items() if value is not None}
    body = json.dumps({"type": type, "timestamp": timestamp, "data": members}).encode()
    return Delivery(f"msg_{new_id()}", webhook.url, "{}", body, webhook.secret, at)


def _of_envelope(tx: Transaction, event: Happening, record: Record) -> dict[str, Any]:
    data: dict[str, Any] = {
        "id": record.id,
        "parent_id": record.parent_id,
        "sender": record.sender,
        "to": record.recipient,
        "status": event.status,
        "agent": event.agent or (record.holder if event.status in CLOSED else None),
        "attempt": event.attempt,
        "event": event.seq,
    }
    if ledger := record.ledger:
        data["spent_usd"] = money.usd(ledger.spent)
        data["limit_usd"] = None if ledger.limit is None else money.usd(ledger.limit)
    if (amount := tree.approval_amount(record)) is not None:
        data["approval_usd"] = money.usd(amount)
    if event.move == questions.ASK:
        asked = json.loads(tx.following.output_of(event.seq) or "{}")
        data |= {"question_id": asked.get("question_id"), "asked_of": asked.get("to")}
    return data


def _messages(tx: Transaction, webhook: Webhook, last: int) -> tuple[int, list[Delivery]]:
    """Returns how far towards event `last` the outbox has room, and the messages up to there."""
    wanted = {EVENTS[name][0]: name for name in webhook.events.split() if name in EVENTS}
    moves = tx.following.between(webhook.after_event, last, map(str, wanted)) if wanted else []
    events = [event for event in moves if EVENTS[wanted[event.move]][1] in (None, event.status)]
    if len(events) > (room := outbox.room(tx, webhook.id)):
        last, events = events[room].seq - 1, events[:room]
    ids = {event.envelope_id for event in events}
    records = {record.seq: record for record in tx.queue.without_results(ids)}
    return last, [
        message(
            webhook,
            f"envelope.{wanted[event.move]}",
            event.at,
            _of_envelope(tx, event, records[event.envelope]),
        )
        for event in events
    ]


def _advance(webhook: Webhook, last: int, messages: list[Delivery], batch: Batch) -> None:
    # It differs if another hub was first, or if it was changed or removed.
    if webhook in batch.tx.webhooks.all() and len(messages) <= outbox.room(batch.tx, webhook.id):
        batch.tx.webhooks.put(webhook._replace(after_event=last))
        if messages:
            outbox.add(batch, webhook.id, messages)


@periodic("webhooks", EVERY_S)
def follow_history(engine: "Engine") -> bool:
    """While an outbox is full, its cursor waits, so the history keeps what would not fit."""
    steps, more = [], False
    with engine.node.store.read() as tx:
        for webhook in tx.webhooks.all():
            head = tx.queue.head().last_event
            if head == webhook.after_event or not outbox.room(tx, webhook.id):
                continue
            last, messages = _messages(tx, webhook, min(head, webhook.after_event + AT_ONCE))
            steps.append(partial(_advance, webhook, last, messages))
            more |= last < head
    for step in steps:
        engine.transact(step)
    if steps:
        engine.node.part(PeriodicTasks).hurry(outbox.deliver.name)
    return more


def on_budget_level(batch: Batch, budget: StandingBudget, percent: int) -> None:
    """A standing budget has no events in the history, so this runs where its money is spent."""
    data = {
        "agent": budget.name or None,
        "hub": budget.name == HUB,
        "percent": percent,
        "refused": percent > budget.level or None,
        "spent_usd": money.usd(budget.spent),
        "limit_usd": money.usd(budget.amount),
        "period": budget.period,
        "renews_at": budget.renews_at,
    }
    type = "budget.used_up" if percent == 100 else "budget.warning"
    for webhook in batch.tx.webhooks.all():
        if BUDGET in webhook.events.split():
            outbox.add(batch, webhook.id, [message(webhook, type, batch.now, data)])
