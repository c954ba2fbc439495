"""Payments that format 1 stored as failed, though their transfer may have been made."""

import time

import pytest

from soma_client import connect
from tests.release.homes import Release, operator_token, paid_hub
from tests.service.payments.steps import RESULT, enrol, payment_when, send_paid
from tests.support.facilitator import Unclear, authorize

pytestmark = pytest.mark.slow


@pytest.mark.sqlite  # it names its own stores, since a release cannot open one that was used before
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_an_unclear_failure_is_in_doubt_after_the_upgrade(request, home, store):
    settings = {}
    if store == "postgres":
        settings["SOMA_DATABASE"] = request.getfixturevalue("postgres").url_of("unclear_payments")
    faults = [Unclear("transaction_failed"), "invalid_exact_evm_insufficient_balance"]
    with paid_hub(home, settings, Release(1).soma) as old:
        with connect(old.url, token=operator_token(old)) as hub:
            enrol(hub)
            sent = [send_paid(hub, capability=["failed"]) for _ in faults]
            for fault, (envelope, _) in zip(faults, sent, strict=True):
                old.facilitator.faults["settle"].append(fault)
                hub.complete(envelope.id, RESULT, "worker")
                payment_when(hub, envelope.id, "failed")
        [transfer] = old.facilitator.transfers.values()
    (unclear, first), (unpaid, _) = sent
    terms = {"accepts": [first["accepted"]]}
    with paid_hub(home, settings) as new, connect(new.url, token=operator_token(new)) as hub:
        assert hub.pay(unclear.id, authorize(terms, time.time())).state == "pending"
        hub.pay(unpaid.id, authorize(terms, time.time()))
        hub.resolve_payment(unclear.id, transaction=transfer["hash"])
        assert [hub.wait(each.id, 30).envelope.result for each in (unclear, unpaid)] == [RESULT] * 2
        assert len(new.facilitator.transfers) == 1
