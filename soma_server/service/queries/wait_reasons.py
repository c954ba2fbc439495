"""Why queued work has not been claimed, for one envelope and for a whole mailbox."""

from collections import Counter

from soma.accounting.standing import HUB, StandingBudget
from soma.names import ANYONE
from soma.refusal import quoted
from soma.v1 import work_pb2 as pb
from soma.work.record import Reason, Record
from soma.work.work_limit import WorkLimit
from soma_server.service.budgets import standing, work_limits
from soma_server.service.engine.batch import SEEN_PRECISION_S, Batch
from soma_server.service.engine.snapshot import Snapshot
from soma_server.store import Transaction

_DETAILS = {
    Reason.NOT_DUE: "it is not yet due",
    Reason.BACKOFF: "an attempt failed, and the next is not yet due",
    Reason.ORDER_KEY: "it is behind earlier work with its order key",
    Reason.BUDGET: "a standing budget cannot pay for it",
    Reason.UNPAID: "its cost_usdc is unpaid",
    Reason.PEER: "it has yet to be handed to its peer",
    Reason.BACKLOG: "no worker has got to it yet",
}


def of_envelope(batch: Batch, record: Record) -> pb.WaitReason:
    """Returns why a queued record has not been claimed. The batch must have been flushed."""
    if reason := record.held_back:
        shown = _worded(reason, None if record.is_behind else record.retry_at)
        if record.is_behind and (head := batch.tx.order_keys.head(record.line)):
            shown.behind = head
        return shown
    mailbox = record.mailbox
    limit, budgets = work_limits.limit_of(batch, mailbox), standing.named(batch, HUB, mailbox)
    if stopped := _stopped(mailbox, limit, budgets, batch.now):
        return stopped
    asked = record.ledger.capabilities if record.ledger and mailbox == ANYONE else None
    if asked and not batch.tx.agents.offer_any(asked):
        detail = f"no registered agent has the capability {' or '.join(map(quoted, asked))}"
        return pb.WaitReason(reason=Reason.NO_WORKER, detail=detail)
    return _unclaimed(batch.tx, mailbox, batch.agent(mailbox).last_seen, batch.now)


def of_mailbox(view: Snapshot, mailbox: str, queued: int, held_back: Counter[str]) -> Counter[str]:
    """Adds the one reason that all of a mailbox's claimable work shares."""
    ready, tx, now = queued - held_back.total(), view.tx, view.node.clock()
    if not ready:
        return held_back
    limit, budgets = tx.work_limits.of(mailbox), tx.standing.named([HUB, mailbox])
    shared = _stopped(mailbox, limit, budgets, now) or _unclaimed(
        tx, mailbox, view.agent(mailbox).last_seen, now
    )
    return held_back + Counter({shared.reason: ready})


def _worded(reason: Reason, until: float | None = None) -> pb.WaitReason:
    return pb.WaitReason(reason=reason, detail=_DETAILS[reason], until=until)


def _stopped(
    mailbox: str, limit: WorkLimit | None, budgets: list[StandingBudget], now: float
) -> pb.WaitReason | None:
    """Returns the reason, if any, for which no worker can claim from a mailbox."""
    if "@" in mailbox:
        return _worded(Reason.PEER)
    if renewals := [budget.renews_at for budget in budgets if budget.used_up]:
        return _worded(Reason.BUDGET, max(renewals))
    if limit is None or limit.admits(now):
        return None
    rule, _, detail = limit.refusal(now).reason.partition(": ")
    return pb.WaitReason(
        reason=rule, detail=detail, until=None if limit.is_full else limit.opens_at
    )


def _unclaimed(tx: Transaction, mailbox: str, last_seen: float | None, now: float) -> pb.WaitReason:
    """Tells busy workers from absent ones, for work that a waiting claim would have taken."""
    seen_lately = last_seen is not None and now - last_seen < 2 * SEEN_PRECISION_S
    if seen_lately or tx.activity.has_claimed(mailbox):
        return _worded(Reason.BACKLOG)
    whose = "" if mailbox == ANYONE else f" of {quoted(mailbox)}"
    return pb.WaitReason(reason=Reason.NO_WORKER, detail=f"no worker{whose} is asking for it")
