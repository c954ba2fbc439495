"""Whether the standing budgets allow a claim. Work that they do not allow is held back."""

from soma.accounting.payments import Offer
from soma.refusal import Refusal
from soma.work.record import Record
from soma_server.service.budgets import parking
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.calls import Requester
from soma_server.service.work import eligibility


def require_funds(batch: Batch, by: Requester, record: Record, offer: Offer | None) -> None:
    if batch.has_limits:
        parking.check_claim(batch, record, by.agent, eligibility.price(batch, record, by.agent))


def is_funded(batch: Batch, record: Record, agent: str) -> bool:
    try:
        require_funds(batch, Requester(agent=agent), record, None)
    except Refusal:
        return False
    return True
