"""Admits an envelope. Every new one comes through `admit`, whoever or whatever sends it.

A step is a function of the batch and an `Admission`, and `catalog.ADMISSION` lists them. A step may
refuse or ask, and so may a later one. So it writes nothing itself, and leaves its writes in
`before_add` or `after_add`, which run only once every step has passed.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from soma import canonical
from soma.accounting.budget import Ledger
from soma.names import ANYONE, fold
from soma.refusal import Refusal
from soma.v1 import work_pb2
from soma.wire import trace
from soma.work import leases
from soma.work.lifecycle import Move, State
from soma.work.record import DEFAULT_MAX_ATTEMPTS, Event, Record
from soma_server.service.budgets import policy, reputation, tree
from soma_server.service.budgets.quota import Quota
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.engine.node import Node
from soma_server.service.memory import attachments
from soma_server.service.work import drafts
from soma_server.service.work.drafts import Draft

Write = Callable[[Record], None]


@dataclass(slots=True)
class Admission:
    """A new envelope on its way in."""

    # Its `agent` is the sender.
    by: Requester
    draft: Draft
    recipient: str
    parent: Record | None
    ledger: Ledger | None
    # A peer's envelope that has expired or was cancelled on its way is taken only so that a report
    # can say how it ended. It is refused nothing, and uses no quota.
    ends_on_arrival: bool = False
    # Each is given the record, before and after it joins the batch. They must not refuse.
    before_add: list[Write] = field(default_factory=list)
    after_add: list[Write] = field(default_factory=list)

    @classmethod
    def local(cls, batch: Batch, by: Requester, draft: Draft) -> Self:
        """For a sender at this hub."""
        draft.fill_in_sender(by.agent)
        recipient = fold(draft.members["to"])
        parent = None if draft.parent_id is None else batch.record(draft.parent_id)
        return cls(by, draft, recipient, parent, tree.new_ledger(batch, draft.members, recipient))

    @property
    def id(self) -> str:
        id: str = self.draft.members["id"]
        return id

    @property
    def inbound(self) -> bool:
        return "@" in self.by.agent

    @property
    def outbound(self) -> bool:
        return "@" in self.recipient

    @property
    def expires_at(self) -> float:
        members = self.draft.members
        end: float = max(members["created_at"], members.get("not_before", 0)) + members["ttl_s"]
        return min(end, self.ledger.mandate.get("expires_at", end)) if self.ledger else end


Step = Callable[[Batch, Admission], None]


def unless_plain(*steps: Step) -> Step:
    """Joins steps that concern only a ledger, an order key, artifacts or work that crosses hubs."""

    def run(batch: Batch, admission: Admission) -> None:
        members = admission.draft.members
        crosses = "@" in admission.by.agent or "@" in admission.recipient
        if admission.ledger or crosses or "order_key" in members or members["cold_refs"]:
            for step in steps:
                step(batch, admission)

    return run


class AdmissionSteps(NamedTuple):
    steps: Sequence[Step]
    # In place of the steps, for a send that repeats one whose record is stored.
    on_repeat: Sequence[Callable[[Batch, Requester, Draft, Record], None]]
    # Each adds to the reply of a send or a retry.
    describe: Sequence[Callable[[Batch, Draft, Record, work_pb2.SendResponse], None]]


def admit(batch: Batch, admission: Admission) -> Record:
    """Queues an envelope whose id is free. If it refuses or asks, nothing has been queued."""
    for step in batch.node.provided(AdmissionSteps).steps:
        step(batch, admission)
    record = _new_record(batch.node, admission)
    if admission.draft.members.get("not_before", 0) > batch.now:
        record.retry_at = record.not_before = float(admission.draft.members["not_before"])
    for write in admission.before_add:
        write(record)
    if not admission.inbound:
        batch.saw(record.sender)
    batch.add(record)
    for write in admission.after_add:
        write(record)
    return record


def _new_record(node: Node, admission: Admission) -> Record:
    draft, sender, parent = admission.draft, admission.by.agent, admission.parent
    members, request = draft.members, draft.request
    content = draft.content or canonical.encode(members)
    stated_trace = request.traceparent and trace.joined(request.traceparent, request.tracestate)
    return Record(
        seq=0,
        id=members["id"],
        sender=sender,
        recipient=admission.recipient,
        expires_at=admission.expires_at,
        max_attempts=members.get("max_attempts", DEFAULT_MAX_ATTEMPTS),
        hot_tokens=draft.hot_tokens,
        parent_id=parent.id if parent else None,
        digest=hashlib.sha256(content).digest(),
        mailbox=admission.recipient,
        priority=members.get("priority", parent.priority if parent else 0),
        trace=stated_trace or (parent.trace if parent else None),
        by_operator=admission.by.caller.operator or None,
        ledger=admission.ledger,
        body=drafts.sealed(node, admission.by, draft, content),
        events=[Event(Move.SEND, State.QUEUED, sender)],
    )


def count_quota(batch: Batch, admission: Admission) -> None:
    if batch.node.settings.quota_per_hour and not admission.ends_on_arrival:
        quota, sender = batch.part(Quota), admission.by.agent
        # A peer can invent senders, so all of them share one quota.
        name = sender[sender.index("@") :] if admission.inbound else sender
        quota.check(name)
        admission.before_add.append(lambda record: quota.count(name))


def reserve_budget(batch: Batch, admission: Admission) -> None:
    """Puts the ledger under its parent's limits, so the later steps see all that apply."""
    ledger, parent, by = admission.ledger, admission.parent, admission.by
    if ledger is None:
        return
    if parent:
        leases.check_holder(parent, by.agent, admission.draft.request.lease_token, "delegate from")
    try:
        if not admission.ends_on_arrival:
            tree.check_send(batch, batch.now, ledger, parent, admission.recipient)
    except Refusal as refusal:
        above = parent.ledger if parent else None
        reputation.judge(batch, by, refusal, admission.id, above, amount=ledger.limit or 0, calls=1)
        if parent:
            tree.note_refusal(batch, parent, refusal, _cost(batch, admission))
        raise
    admission.before_add.append(partial(tree.open_ledger, batch, parent=parent))


def _cost(batch: Batch, admission: Admission) -> int:
    """The most that the envelope is known to be able to cost."""
    ledger = admission.ledger
    if ledger is None:
        return 0
    return max(ledger.limit or 0, tree.known_price(batch, ledger, admission.recipient))


def consult_policy(batch: Batch, admission: Admission) -> None:
    if "mandate" in batch.node.plugins.parts and not admission.ends_on_arrival:
        by, ledger, amount = admission.by, admission.ledger, _cost(batch, admission)
        payee = None if admission.recipient == ANYONE else admission.recipient
        policy.consult(batch, by, "send", admission.id, ledger, payee=payee, amount=amount)


def pass_on_artifacts(batch: Batch, admission: Admission) -> None:
    """Those of a peer's envelope are uploaded by the peer instead."""
    refs = admission.draft.members["cold_refs"]
    if refs and not admission.inbound:
        admission.after_add.append(partial(attachments.send, batch, admission.by, cold_refs=refs))
