"""Steps for tests of x402 payments."""

import time

from soma.signing import Key
from soma_server.service.engine.periodic import PeriodicTasks
from soma_server.service.payments.billing import SETTLEMENT
from tests.support.callers import api_of
from tests.support.facilitator import WALLET, authorize
from tests.support.helpers import eventually, job, refused

RESULT = {"text": "the paid answer"}


def enrol(hub, name="worker", wallet=WALLET, **offer):
    return hub.register(name, Key(), wallet=wallet, **offer).token


def challenge_of(call, *arguments):
    with refused(402, "payment") as caught:
        call(*arguments)
    return caught.value.challenge


def send_paid(hub, clock=time.time, **members):
    """Returns the envelope and its payment."""
    envelope = job(**{"cost_usdc": 0.25} | members)
    payment = authorize(challenge_of(hub.send, envelope), clock())
    hub.send(envelope, payment=payment)
    return envelope, payment


def finish_paid(hub, clock=time.time):
    id = send_paid(hub, clock, visibility="shared")[0].id  # so that exports would hold it
    hub.complete(id, RESULT, "worker")
    return id


def skip(hub, clock, seconds):
    """Moves the clock, and spares an embedded hub's settlement the wait for its next round."""
    clock.advance(seconds)
    api_of(hub)._link._engine.node.part(PeriodicTasks).hurry(SETTLEMENT)


def payment_when(hub, id, state, reason=""):
    def reached():
        payment = hub.get(id).payment
        return payment if payment.state == state and reason in payment.reason else None

    return eventually(reached)
