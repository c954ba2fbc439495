"""Whether an agent may claim an envelope. Every attempt starts with `check_claim`.

It has two parts. The terms depend only on the envelope, the agent's registration and the tree's
money. Inboxes and searches go by them, and a search remembers what they rule out (see `offers`).
The conditions, which `catalog.CLAIMING` lists, may depend on the call or the time. Work that fails
one stays on offer, and a claim that names no envelope passes over it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from soma import mandate
from soma.accounting.payments import Offer
from soma.names import ANYONE
from soma.refusal import Refusal
from soma.work import leases, router
from soma.work.lifecycle import State
from soma.work.record import Record
from soma_server.service.access import permissions
from soma_server.service.budgets import overspending, policy, reputation, tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.engine.node import Node


class ClaimSteps(NamedTuple):
    # Each may refuse or ask, and writes nothing but a note that the work waits.
    conditions: Sequence[Callable[[Batch, Requester, Record, Offer | None], None]]
    # Each is given the record and the agent just before the attempt starts, and must not refuse.
    on_take: Sequence[Callable[[Batch, Record, str], None]]
    # How much unpaid cost an offer covers, so that a search can leave out dearer work.
    covered_by: Callable[[Node, Offer | None], int]


def check_claim(batch: Batch, by: Requester, record: Record, offer: Offer | None = None) -> None:
    """Refuses a claim that the envelope, its tree or a condition does not allow. It may ask."""
    if record.ledger:
        # Only an addressee's claim may end overspent work, or learn that a mandate has ended.
        leases.check_addressee(record, by.agent)
        overspending.stop_if_over(batch, record)
        if record.status in (State.QUEUED, State.EXPIRED):
            mandate.enforce({"at": batch.now}, record.ledger.mandate, ("validity_window",))
    try:
        _check_terms(batch, record, by.agent)
    except Refusal as refusal:
        reputation.judge(batch, by, refusal, record.id, None)
        raise
    for condition in batch.node.provided(ClaimSteps).conditions:
        condition(batch, by, record, offer)


def is_offered_to(batch: Batch, record: Record, agent: str) -> bool:
    """Whether the agent meets the envelope's terms, and may be shown it."""
    if not record.ready or permissions.is_hidden_on_public_node(batch, record):
        return False
    try:
        _check_terms(batch, record, agent)
    except Refusal:
        return False
    return True


def _check_terms(batch: Batch, record: Record, agent: str) -> None:
    leases.check_claimable(record, agent, batch.now)
    check_able(batch, record, agent)


def check_able(batch: Batch, record: Record, name: str) -> None:
    """Refuses an agent that the router's filters exclude, or whose price cannot be reserved."""
    if record.ledger is None:
        return
    agent, ledgers = batch.agent(name), tree.chain(batch, record)
    if record.addressee == ANYONE:
        router.check_able(agent, ledgers)
    elif not record.ledger.price:
        router.check_price(router.price_of(agent, record.ledger), ledgers)


def consult_policy(batch: Batch, by: Requester, record: Record, offer: Offer | None) -> None:
    if "mandate" in batch.node.plugins.parts:
        amount = price(batch, record, by.agent)
        policy.consult(batch, by, "claim", record.id, record.ledger, payee=by.agent, amount=amount)


def price(batch: Batch, record: Record, name: str) -> int:
    """One that is reserved already stands, whatever the agent has asked since."""
    agent, ledger = batch.agent(name), record.ledger
    return agent.cost if ledger is None else ledger.price or router.price_of(agent, ledger)
