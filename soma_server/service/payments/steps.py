"""What payment adds to a send and to a claim. The catalog says where each step runs.

The payment for work that crosses hubs is taken in `federation`.
"""

from soma.accounting import money
from soma.accounting.budget import Ledger
from soma.accounting.payments import Declaration, Offer
from soma.v1 import work_pb2
from soma.work.record import Record
from soma_server.service.budgets import tree
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.payments import billing
from soma_server.service.work.admission import Admission
from soma_server.service.work.drafts import Draft


def take_payment(batch: Batch, admission: Admission) -> None:
    ledger = admission.ledger
    if ledger and ledger.fixed_price and not (admission.inbound or admission.outbound):
        accepted, sender = _check(batch, admission, ledger), admission.by.agent
        admission.after_add.append(lambda record: billing.attach(batch, record, accepted, sender))


def _check(batch: Batch, admission: Admission, ledger: Ledger) -> billing.Accepted:
    draft, parent, x402 = admission.draft, admission.parent, batch.node.settings.x402
    if x402 and money.allowance(draft.members["cost_usdc"]) != ledger.fixed_price:
        raise x402.asset.inexact(draft.members["cost_usdc"])
    if admission.expires_at <= batch.now:
        return None  # it expires on arrival
    ledgers = [ledger, *(tree.chain(batch, parent) if parent else ())]
    bill = billing.Bill(admission.id, ledgers, admission.recipient, admission.expires_at)
    return billing.check(batch, admission.by, bill, draft.offer)


def pay_on_repeat(batch: Batch, by: Requester, draft: Draft, record: Record) -> None:
    if draft.offer and record.owed and not (record.concluded or record.outbound):
        billing.pay_later(batch, by, record, draft.offer)


def describe_payment(
    batch: Batch, draft: Draft, record: Record, response: work_pb2.SendResponse
) -> None:
    if record.ledger and record.owed and not record.closed:
        if not record.outbound:
            response.warnings.append(
                "its cost_usdc is unpaid, so only a claim that brings payment can take it"
            )
        elif not draft.offer:
            response.warnings.append("its peer will ask for its cost_usdc; answer that with `pay`")
    elif draft.offer and not draft.members.get("cost_usdc"):
        response.warnings.append("it has no cost_usdc, so the payment was not taken")
    if record.ledger and (payment := billing.shown(batch, record)):
        response.payment.CopyFrom(payment)


def require_payment(batch: Batch, by: Requester, record: Record, offer: Offer | None) -> None:
    """Unpaid work goes only to a claim that declares its cost."""
    if record.owed:
        billing.check_declaration(batch.node, record.id, record.owed, offer)


def record_declaration(batch: Batch, record: Record, agent: str) -> None:
    """Records the declared payment of a claim that passed `require_payment`."""
    if record.owed:
        billing.attach(batch, record, Declaration(record.owed), agent)
