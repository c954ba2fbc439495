"""The mandate plugin has its say in who is paid for a `*` envelope."""

from types import SimpleNamespace

import pytest

from soma_server.settings import Settings
from tests.service.payments.steps import enrol, send_paid
from tests.support import job, refused

OTHER_WALLET = "0x" + "33" * 20


def components():
    def check(action, mandate, only=None):
        return action["payee"] != "worker", "not that one"

    return {"mandate": SimpleNamespace(name="picky", check=check)}


@pytest.fixture
def settings(facilitator):
    return Settings(x402=facilitator.settings, plugins=(f"{__name__}:components",))


def test_the_payee_is_one_whom_the_plugin_lets_claim(operator, clock):
    with refused(409, "wallet", "no agent") as caught:
        operator.send(job(to="*", cost_usdc=0.25))
    assert caught.value.challenge is None

    enrol(operator, "dearer", OTHER_WALLET, cost_per_call=0.2)
    envelope, payment = send_paid(operator, clock, to="*")
    assert payment["accepted"]["payTo"] == OTHER_WALLET
    assert operator.claim(envelope.id, "dearer").envelope.assigned_to == "dearer"
